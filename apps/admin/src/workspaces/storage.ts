import { useSuspenseQuery } from '@tanstack/react-query';
import { bytesOf, client, rawBody } from '../api/client';

const PREVIEW_BYTES = 10 * 2 ** 20;

export interface StoredFile {
  /** Missing where it is too large to show. */
  content: Blob | undefined;
  bytes: ArrayBuffer | undefined;
  size: number;
  version: string;
}

const get = (workspace: string, path: string): Promise<{ response: Response }> =>
  client.GET('/api/v1/workspaces/{workspace}/files/{path}', {
    params: { path: { workspace, path } },
    parseAs: 'stream',
  });

export const readFile = (workspace: string, path: string): Promise<Blob> => bytesOf(get(workspace, path));

export function useFile(workspace: string, path: string): StoredFile {
  return useSuspenseQuery({
    queryKey: ['file', workspace, path],
    async queryFn() {
      const { response } = await get(workspace, path);
      const [size, version] = [Number(response.headers.get('content-length')), response.headers.get('etag') ?? ''];
      const content =
        size > PREVIEW_BYTES ? await response.body?.cancel().then(() => undefined) : await response.blob();
      return { content, bytes: await content?.arrayBuffer(), size: content?.size ?? size, version };
    },
  }).data;
}

/** `replaces` is the version that was seen, null for a file that is meant to be new, or "*" for whatever is there. */
export function writeFile(workspace: string, path: string, content: Blob, replaces: string | null): Promise<unknown> {
  const headers = replaces === null ? { 'if-none-match': '*' } : { 'if-match': replaces };
  return client.PUT('/api/v1/workspaces/{workspace}/files/{path}', {
    params: { path: { workspace, path } },
    headers,
    ...rawBody(content),
  });
}

/** Undefined for bytes that are not text in this encoding. A byte order mark stays, so that saving keeps it. */
export function textOf(bytes: ArrayBuffer | undefined, encoding = 'utf-8'): string | undefined {
  try {
    const text = bytes && new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes);
    return text?.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
