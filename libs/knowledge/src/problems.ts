import { z } from 'zod';

/** Why a file cannot be searched. */
export const Problem = z.enum([
  'password_protected',
  'scanned',
  'corrupt',
  'too_large',
  'unsupported',
  'empty',
  'no_toolbox',
  'index_full',
  'document_closed',
  'secret_in_file',
  'unavailable',
]);
export type Problem = z.infer<typeof Problem>;

export const PROBLEM_WORDS: Record<Problem, string> = {
  password_protected: 'It is protected by a password.',
  scanned: 'It is a scan, with pictures of pages and no text.',
  corrupt: 'It is damaged, or not what its name says.',
  too_large: 'It is too large.',
  unsupported: 'Its format cannot be read.',
  empty: 'It holds no text.',
  no_toolbox: 'Reading it needs the Python toolbox, which the sandbox does not have.',
  index_full: "The workspace's other documents fill its index.",
  document_closed: "It is not shared with the bot's app.",
  secret_in_file: "It holds one of the company's keys or tokens.",
  unavailable: 'It could not be fetched, and will be tried again.',
};
