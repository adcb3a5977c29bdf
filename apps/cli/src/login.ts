import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { call, type Login } from './client.js';

const SavedLogin = z.object({ url: z.url(), token: z.string() });
const Accepted = z.object({ token: z.string(), member: z.object({ name: z.string(), role: z.string() }) });

function loginFile(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'workmate', 'login.json');
}

export function savedLogin(): Login | undefined {
  if (!existsSync(loginFile())) return undefined;
  try {
    return SavedLogin.parse(JSON.parse(readFileSync(loginFile(), 'utf8')));
  } catch (cause) {
    throw new Error(`${loginFile()} is not a saved login. Remove it, or set WORKMATE_URL and WORKMATE_TOKEN.`, {
      cause,
    });
  }
}

export function currentLogin(): Login {
  const token = process.env.WORKMATE_TOKEN?.trim();
  const url = process.env.WORKMATE_URL?.trim().replace(/(\/api\/v1)?\/*$/, '');
  if (url && !/^https?:\/\/./i.test(url)) throw new Error('WORKMATE_URL must start with http:// or https://.');
  if (token) return { url: url || (savedLogin()?.url ?? 'http://127.0.0.1:7420'), token };
  const saved = savedLogin();
  // The saved token goes only to the server that it is from.
  if (saved && (!url || url === saved.url)) return saved;
  throw new Error(
    'You are not signed in. Run "workmate login" with an invitation or Workmate\'s address, or set WORKMATE_URL and WORKMATE_TOKEN.',
  );
}

/** With only a server's address, the person signs in there in any way they like, and brings a link back. */
async function askForLink(address: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  process.stdout.write(`Open ${address}/terminal in a browser, and paste the link that it gives you: `);
  const line = await terminal[Symbol.asyncIterator]().next();
  terminal.close();
  return line.done ? '' : line.value;
}

/** `given` is an invitation, a sign-in link or a server's address. `url` is where to reach the server, if not at the link's own address. */
export async function login(given: string, name: string | undefined, url?: string): Promise<Login> {
  const address = /^https?:\/\/[^/#?\s]+(?=\/?$)/i.exec(given.trim())?.[0];
  const link = address ? await askForLink(address) : given;
  const [, linked, page, code] = /^(https?:\/\/.+)\/(invite\/|sign-in#)([\w-]+)\/?$/i.exec(link.trim()) ?? [];
  if (!linked)
    throw new Error(
      "That is not Workmate's address or one of its links, which look like https://HOST/invite/wmi_… or https://HOST/sign-in#wml_….",
    );
  // Before the link is used up, in case the folder cannot be made.
  mkdirSync(dirname(loginFile()), { recursive: true, mode: 0o700 });
  const server = { url: url ?? address ?? linked };
  const { token, member } = await (page === 'invite/'
    ? call(server, '/invitations/accept', Accepted, { code, name })
    : call(server, '/sign-in-links/accept', Accepted, { code }));
  // A token cannot be shown again, so an earlier one is never overwritten.
  if (existsSync(loginFile())) renameSync(loginFile(), loginFile().replace(/json$/, `${Date.now()}.json`));
  const signedIn = { ...server, token };
  writeFileSync(loginFile(), JSON.stringify(signedIn), { mode: 0o600 });
  console.log(`Signed in as ${member.name} (${member.role}). Your token is in ${loginFile()}`);
  return signedIn;
}
