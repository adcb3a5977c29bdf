import { Mask } from './mask.js';

/** Each use of a secret notes it again, so only those that have long been unused are forgotten. */
const SECRETS_PER_GENERATION = 1000;

let [recent, older] = [new Mask(), new Mask()];

/** A line of a process's log may be about any tenant, so it is searched for all secrets that the process has handled. */
export function keepOutOfLogs(secret: string): string {
  if (recent.size >= SECRETS_PER_GENERATION) [recent, older] = [new Mask(), recent];
  recent.add(secret);
  return secret;
}

/** Takes and gives one line of JSON. `own` has the installation's secrets. */
export function maskLogLine(line: string, own: Mask): string {
  const masks = [own, recent, older].filter((mask) => mask.isIn(line));
  if (masks.length === 0) return line;
  return `${JSON.stringify(masks.reduce((entry, mask): unknown => mask.value(entry), JSON.parse(line)))}\n`;
}
