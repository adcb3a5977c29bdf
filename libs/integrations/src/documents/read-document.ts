import { z } from 'zod';
import { type Documents, fileName, PlatformError, type Reader } from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import type { Mask } from '#libs/masking';
import { inert, section } from '#libs/sessions';
import type { Borrower } from '../keyring.js';

const SHOWN_CHARACTERS = 15_000;
const PATIENCE_MS = 3 * 60_000;

const RESTRICTED =
  'Not everyone in the company may read this. Use it only for the person who asked, and quote no more than they need.';

const Input = z.object({ url: z.string().trim().min(1).max(2000).describe('Its link') });

interface Reading extends Pick<Borrower, 'handOver'> {
  documents: Documents;
  mask: Mask;
  reader(): Promise<Reader>;
  /** Before the agent is given a document that only some may read. */
  onRestricted(): Promise<void>;
}

export function readDocumentTool(reading: Reading): AgentTool<typeof Input> {
  const { documents, mask, handOver } = reading;
  async function read(url: string, signal: AbortSignal): Promise<string> {
    const entry = await documents.find(url, await reading.reader(), signal);
    const bytes = await documents.read(entry, signal);
    if (entry.isRestricted) await reading.onRestricted();
    const told = (body: string): string =>
      section('document', [...(entry.isRestricted ? [RESTRICTED] : []), body].join('\n\n'), {
        title: mask.text(entry.title),
        link: entry.url,
      });
    if (entry.form === 'file') {
      if (mask.isIn(bytes))
        throw new Refusal('invalid', 'secret_in_file', "The file holds one of the company's keys or tokens.");
      return told(
        `It is a file, which is at ${inert(await handOver(fileName(entry.title), bytes))} until this turn ends.`,
      );
    }
    const text = mask.text(bytes.toString());
    if (text.length <= SHOWN_CHARACTERS) return told(inert(text));
    const path = await handOver(fileName(`${entry.title}.md`), Buffer.from(text));
    return told(
      inert(`All of it is in ${path} until this turn ends. It begins:\n\n${shorten(text, SHOWN_CHARACTERS)}`),
    );
  }
  return {
    name: 'read_document',
    description:
      'Opens a link to a Feishu doc, wiki page, sheet, Base or file, if the person who asked may read it. If it is refused, tell them why, and what they can do.',
    input: Input,
    run: ({ url }, callerLeft) =>
      read(url, AbortSignal.any([callerLeft, AbortSignal.timeout(PATIENCE_MS)])).catch((error: unknown) => {
        throw error instanceof PlatformError ? new Refusal('upstream', error.code, error.message) : error;
      }),
  };
}
