import { readdirSync, readFileSync } from 'node:fs';
import { fromRoot } from '#launcher/checkout.js';
import { Client } from '../support/client.js';
import { Installation } from '../support/installation.js';
import { succeed } from '../support/operating.js';

const NAMES = readdirSync(fromRoot('test/stored')).flatMap((file) => /^(.+)\.tar\.gz$/.exec(file)?.[1] ?? []);

it.each(NAMES)('what %s stored opens whole', async (name) => {
  const { token, modelKey, answers } = JSON.parse(readFileSync(fromRoot(`test/stored/${name}.json`), 'utf8'));
  // The servers that it knew are gone, and their ports may be anyone's.
  const installation = new Installation('bubblewrap', {
    WORKMATE_PRIVATE_HOSTS: '',
    WORKMATE_PUBLIC_URL: 'https://workmate.example',
  });
  try {
    await succeed(['restore', fromRoot(`test/stored/${name}.tar.gz`), '--data', installation.data]);
    const owner = new Client(await installation.start(), token);
    for (const [path, answer] of Object.entries(answers))
      expect({ [path]: await owner.get(path) }).toMatchObject({ [path]: answer });
    expect(await owner.get('/audit-trail/verification')).toMatchObject({ intact: true });

    // Only a secret that can be unsealed is recognized.
    expect((await owner.request('PUT', '/workspaces/ada/files/key.txt', modelKey)).body.code).toBe('secret_in_file');
    const [hold] = (await owner.get('/workspaces/ada/holds')).items;
    await owner.post(`/workspaces/ada/holds/${hold.id}/release`);
    expect(await owner.get('/workspaces/ada/files/skills/b.md')).toBe('b\n');
  } finally {
    await installation.remove();
  }
});
