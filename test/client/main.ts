import { writeFileSync } from 'node:fs';
import { Installation } from '../support/installation.js';
import { CLIENT_FILE, generateClient } from './generate.js';

const installation = new Installation('none');
try {
  writeFileSync(CLIENT_FILE, await generateClient((await installation.start()).url));
  console.log(`Wrote ${CLIENT_FILE}`);
} finally {
  await installation.remove();
}
