import { email, httpUrl } from '#libs/foundation';
import { issueReset } from '#libs/identity';
import { Tickets } from '#libs/tenancy';
import { masterKeyOf } from './start/data-folder.js';

/** It takes the master key, which opens everything anyway. An operator's sign-in is not enough, as the link opens a company. */
export function printResetLink(given: string, { data, url }: { data?: string; url: string }): void {
  const [address, base] = [email.safeParse(given).data, httpUrl.safeParse(url).data];
  if (!address) throw new Error(`"${given}" is not an e-mail address.`);
  if (!base) throw new Error('--url must start with http:// or https://.');
  const code = issueReset(new Tickets({ masterKey: masterKeyOf(data) }), address);
  console.log(
    `If ${address} has a password, this link sets a new one. It works once, for an hour:\n\n  ${base}/reset#${code}`,
  );
}
