import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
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
    'You are not signed in. Run "workmate login LINK" with an invitation, or set WORKMATE_URL and WORKMATE_TOKEN.',
  );
}

/** `url` is where to reach the server, if not at the link's own address. */
export async function login(link: string, name: string | undefined, url?: string): Promise<Login> {
  const [, linked, code] = /^(https?:\/\/.+)\/invite\/([\w-]+)\/?$/i.exec(link.trim()) ?? [];
  if (!linked) throw new Error("That is not an invitation's link, which looks like https://HOST/invite/wmi_….");
  // Before the invitation is used up, in case the folder cannot be made.
  mkdirSync(dirname(loginFile()), { recursive: true, mode: 0o700 });
  const { token, member } = await call({ url: url ?? linked }, '/invitations/accept', Accepted, { code, name });
  // A token cannot be shown again, so an earlier one is never overwritten.
  if (existsSync(loginFile())) renameSync(loginFile(), loginFile().replace(/json$/, `${Date.now()}.json`));
  const signedIn = { url: url ?? linked, token };
  writeFileSync(loginFile(), JSON.stringify(signedIn), { mode: 0o600 });
  console.log(`Signed in as ${member.name} (${member.role}). Your token is in ${loginFile()}`);
  return signedIn;
}
