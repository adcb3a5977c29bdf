import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import type { Key, Manifest } from '#libs/custody';
import { parseJson } from '#libs/foundation';
import { keyOf } from '../key-text.js';
import { storedSecrets } from '../start/data-folder.js';
import { isFolder } from './shelf.js';

const SavedSecrets = z.object({ masterKey: z.string() });

function keyInFile(file: string): Key {
  if (!existsSync(file) || isFolder(file)) throw new Error(`There is no file ${file}, which --key-file names.`);
  const text = new TextDecoder().decode(readFileSync(file));
  return keyOf(SavedSecrets.safeParse(parseJson(text)).data?.masterKey ?? text, `The key in ${file}`);
}

/** The master key to restore with. The variable comes first, as it does at a start. */
export function keyForRestore(manifest: Manifest, dataFolder: string, keyFile: string | undefined): Key {
  const inFile = keyFile === undefined ? undefined : keyInFile(keyFile);
  if (process.env.WORKMATE_MASTER_KEY) {
    const inVariable = keyOf(process.env.WORKMATE_MASTER_KEY, 'WORKMATE_MASTER_KEY');
    if (inFile?.equals(inVariable) === false)
      throw new Error('--key-file and WORKMATE_MASTER_KEY hold different keys. Give one of them.');
    return inVariable;
  }
  if (inFile) return inFile;
  const known = manifest.masterKey ?? storedSecrets(dataFolder)?.masterKey;
  if (known) return keyOf(known, 'The key in secrets.json');
  throw new Error(
    `The backup needs the master key with the fingerprint ${manifest.keyFingerprint}. ` +
      'Name your copy of secrets.json with --key-file, or set WORKMATE_MASTER_KEY.',
  );
}
