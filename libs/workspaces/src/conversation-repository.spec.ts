import { mkdtempSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ConversationRepository } from './conversation-repository.js';
import { Repository } from './repository.js';

const folder = mkdtempSync(join(tmpdir(), 'workmate-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

it('is made whole when a full disk has cut its making short', async () => {
  const repository = new ConversationRepository(join(folder, 'own'), new Repository(join(folder, 'desk')) as never);
  const alternates = join(folder, 'own/objects/info/alternates');
  await repository.ensureExists();
  truncateSync(alternates);
  await repository.ensureExists();
  expect(readFileSync(alternates, 'utf8')).toBe('../../desk/objects\n');
});
