import { z } from 'zod';

const Problem = z.object({ detail: z.string() });

export interface Login {
  url: string;
  token?: string | undefined;
}

/** The server did not answer, or has a fault, so the same request may work later. */
export class Unreachable extends Error {}

export class Refused extends Error {}

export async function send(
  { url, token }: Login,
  path: string,
  init: Pick<RequestInit, 'method' | 'body' | 'signal'> & { headers?: Record<string, string> },
): Promise<Response> {
  const headers = { ...init.headers, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(`${url}/api/v1${path}`, { ...init, headers }).catch((cause: unknown) => {
    throw new Unreachable(`Workmate does not answer at ${url}. Is it running?`, { cause });
  });
  if (response.ok) return response;
  const problem = Problem.safeParse(await response.json().catch(() => undefined)).data;
  if (response.status >= 500) throw new Unreachable(problem?.detail ?? `${url} answered ${response.status}.`);
  throw problem
    ? new Refused(problem.detail)
    : new Error(`${url} answered ${response.status}. Is that Workmate's address?`);
}

/** A POST where there is a body, else a GET. */
export async function call<Answer>(
  login: Login,
  path: string,
  answer: z.ZodType<Answer>,
  body?: object,
): Promise<Answer> {
  const init = body
    ? { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
    : {};
  return answer.parse(await (await send(login, path, init)).json());
}
