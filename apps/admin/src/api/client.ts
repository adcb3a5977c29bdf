import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import createClient from 'openapi-fetch';
import createHooks from 'openapi-react-query';
import { realm } from '../session/realm';
import type { components, paths } from './schema.generated';

/** A request that the API has turned down or, with the status 0, that never reached it. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export const hasCode = (error: unknown, code: string): boolean => error instanceof ApiError && error.code === code;

/** The same request may work in a moment. */
export const isPassing = (error: unknown): boolean => hasCode(error, 'unreachable');

const unreachable = (status: number): ApiError =>
  new ApiError(status, 'unreachable', 'Workmate cannot be reached. Check your connection.');

export const client = createClient<paths>({
  async fetch(request) {
    // Cookies count only beside this header, which says which of them is meant.
    if (!request.headers.has('x-workmate-console')) request.headers.set('x-workmate-console', realm.current);
    const response = await fetch(request).catch((error: unknown) => {
      throw request.signal.aborted ? error : unreachable(0);
    });
    if (response.ok) return response;
    if (!response.headers.get('content-type')?.includes('problem+json'))
      throw response.status === 413
        ? new ApiError(413, 'body_too_large', 'This is too large.')
        : unreachable(response.status);
    const { code, detail } = (await response.json()) as components['schemas']['Problem'];
    throw new ApiError(response.status, code, detail);
  },
});

export const api = createHooks(client);

/** A failure has been thrown by now, so there is data. */
export async function answerOf<Data>(call: Promise<{ data?: Data }>): Promise<Data> {
  return (await call).data as Data;
}

/** The generated types do not describe a file's bytes. */
export async function bytesOf(call: Promise<{ response: Response }>): Promise<Blob> {
  return (await call).response.blob();
}

/** For a body that is to be sent as it is. The generated types call that a string. */
export const rawBody = (body: BodyInit): { body: never; bodySerializer: () => BodyInit } => ({
  body: body as never,
  bodySerializer: () => body,
});

export const SESSION = api.queryOptions('get', '/api/v1/session');

function noticeSignOut(error: Error): void {
  if (hasCode(error, 'signed_out') || hasCode(error, 'tenant_suspended'))
    void queries.invalidateQueries({ queryKey: SESSION.queryKey });
}

export const queries: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    queries: { staleTime: 2000, retry: (failures, error) => isPassing(error) && failures < 3 },
    mutations: { networkMode: 'always' },
  },
});

/** Few changes touch only one list, so whatever is on the screen is asked for again. */
export const refresh = (): Promise<void> => queries.invalidateQueries({ predicate: ({ meta }) => !meta?.isSettled });

/** For what cannot change, or must not be asked for twice. */
export const SETTLED = { staleTime: Infinity, meta: { isSettled: true } };
