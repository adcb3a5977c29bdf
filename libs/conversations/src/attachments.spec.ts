import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AttachmentStore } from './attachments.js';

const dataFolder = mkdtempSync(join(tmpdir(), 'workmate-test-'));
afterAll(() => rmSync(dataFolder, { recursive: true }));

it('keeps a file whole when writing it anew fails, and erases what that left', async () => {
  const store = new AttachmentStore({ dataFolder } as never, undefined as never);
  const attachment = { id: 'a', key: 'a', name: 'a.txt', size: null, imageType: null, problem: null };
  function* breakingOff() {
    yield 'sec';
    throw new Error('The disk is full.');
  }
  await store.write('t', attachment, Buffer.from('first'));
  await expect(store.write('t', attachment, breakingOff() as never)).rejects.toThrow('full');
  expect(String(await store.read('t', 'a'))).toBe('first');
  await store.erase('t', 'a');
  expect(readdirSync(join(dataFolder, 'tenants/t/attachments'))).toEqual([]);
});
