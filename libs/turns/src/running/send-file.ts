import { posix } from 'node:path';
import { z } from 'zod';
import type { LogWriter } from '#libs/audit';
import {
  addAttachment,
  attachmentsOfTurn,
  type AttachmentStore,
  fileName,
  updateAttachment,
} from '#libs/conversations';
import { Refusal, sha256, storableKey } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import type { Desk } from '#libs/sandbox';
import type { Storage } from '#libs/storage';
import type { Claim } from './claim.js';
import type { SecretFiles } from './secrecy.js';

const FILES_PER_TURN = 20;

const Input = z.object({
  path: z
    .string()
    .regex(/^[^\0]{1,1000}$/)
    .describe('A file in your working folder, such as deliverables/plan.xlsx'),
  name: z.string().max(1000).optional().describe("The name that people see, if not the file's own"),
});

interface Means {
  claim: Claim;
  desk: Desk;
  log: LogWriter;
  store: AttachmentStore;
  storage: Storage;
  secretFiles: SecretFiles;
  /** In bytes. */
  limit: number;
  signal: AbortSignal;
}

/** Copies the file out of the sandbox at once. It is posted with the turn's outcome, so a turn that is run again sends it once. */
export function sendFileTool({
  claim: { tenant, turn },
  desk,
  log,
  store,
  storage,
  secretFiles,
  limit,
  signal,
}: Means): AgentTool<typeof Input> {
  async function send({ path, name: given }: z.infer<typeof Input>): Promise<string> {
    const name = fileName(log.mask.text(given ?? posix.basename(path)));
    const bytes = await desk.read(path, limit, signal);
    if (bytes === 'nothing') throw new Refusal('not_found', 'file_not_found', `There is no file at ${path}.`);
    if (bytes === 'elsewhere')
      throw new Refusal(
        'forbidden',
        'forbidden',
        'Only a file in your working folder can be sent. Copy it there first.',
      );
    if (bytes.length === 0)
      throw new Refusal('invalid', 'file_empty', 'The file is empty, and chat platforms take no empty files.');
    if (bytes !== 'too_large' && log.mask.isIn(bytes)) {
      secretFiles.unsent.add(name);
      throw new Refusal(
        'invalid',
        'secret_in_file',
        "The file holds one of the company's keys or tokens. Take that out, and send it again.",
      );
    }
    secretFiles.unsent.delete(name);

    const attachment = await log.write(async (tx) => {
      const key = sha256(storableKey(posix.normalize(path), name));
      const others = (await attachmentsOfTurn(tx, turn.id)).filter((each) => each.key !== key && !each.problem);
      if (others.some((each) => each.name === name))
        throw new Refusal(
          'conflict',
          'name_taken',
          `Another file is being sent as ${name}. Give this one another "name".`,
        );
      if (others.length >= FILES_PER_TURN)
        throw new Refusal(
          'too_large',
          'too_many_files',
          `A turn can send ${FILES_PER_TURN} files. Put the rest into one archive.`,
        );
      if (bytes !== 'too_large') await storage.take(tx, 'attachments', bytes.length);
      return addAttachment(tx, { conversationId: turn.conversationId, owner: { turnId: turn.id }, key, name });
    });
    const stored =
      bytes === 'too_large'
        ? { ...attachment, size: null, problem: bytes }
        : await store.write(tenant.id, attachment, bytes);
    await log.write((tx) => updateAttachment(tx, stored));
    if (bytes === 'too_large')
      throw new Refusal(
        'too_large',
        'file_too_large',
        `The file is over the ${limit / 2 ** 20} MB that can be sent here. Make it smaller, or split it.`,
      );
    return `${stored.name} will be posted after your answer, as it is now.`;
  }

  // One at a time, as each is held in memory.
  let last: Promise<unknown> = Promise.resolve();
  return {
    name: 'send_file',
    description: 'Sends a file to the people in this chat. It is posted after your answer. Images show as pictures.',
    input: Input,
    run(input) {
      const sent = last.then(() => send(input));
      last = sent.catch(() => undefined);
      return sent;
    },
  };
}
