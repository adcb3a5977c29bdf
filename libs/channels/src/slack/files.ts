import { Readable } from 'node:stream';
import { FormData, type RequestInit, type Response } from 'undici';
import { z } from 'zod';
import { type FileLink, PlatformError } from '#libs/conversations';
import type { Outbound } from '#libs/foundation';
import type { SlackCredentials } from '../credentials.js';
import { FILE_TIMEOUT_MS, PlatformId, rateLimited, unanswered } from '../wire.js';
import { missingScope, SLACK_API, type SlackApi } from './api.js';
import { FileSource } from './messages.js';

const UploadSlot = z.object({ upload_url: z.url(), file_id: PlatformId });
const FileInfo = z.object({ file: z.object({ url_private_download: z.string().optional() }) });

export class SlackFiles {
  constructor(
    private readonly api: SlackApi,
    private readonly credentials: SlackCredentials,
    private readonly outbound: Outbound,
  ) {}

  async download(link: FileLink, signal: AbortSignal): Promise<Readable> {
    const { id, url: given, type } = FileSource.parse(JSON.parse(link.source));
    // In a channel that is shared with another company, an event names a file only by its id.
    const address =
      given ?? (await this.api.call(FileInfo, (client) => client.files.info({ file: id }))).file.url_private_download;
    const url = URL.parse(address ?? '');
    if (!url || !this.isSlacks(url))
      throw new PlatformError('rejected', 'file_elsewhere', 'The file is not stored at Slack.');
    const response = await this.fetch(url, {
      headers: { authorization: `Bearer ${this.credentials.botToken}` },
      signal,
    });
    // Without the scope, Slack answers with its sign-in page.
    if (
      response.headers.get('content-type')?.startsWith('text/html') &&
      type !== 'text/html' &&
      !/\.html?$/i.test(link.name)
    ) {
      await response.body?.cancel();
      throw missingScope('files:read');
    }
    return Readable.from(response.body ?? [], { objectMode: false });
  }

  /** The first two of an upload's three steps. The third shares the file, and so is the post. */
  async upload(name: string, bytes: Buffer): Promise<string> {
    const slot = await this.api.call(UploadSlot, (client) =>
      client.files.getUploadURLExternal({ filename: name, length: bytes.length }),
    );
    const body = new FormData();
    body.set('body', new Blob([bytes]), name);
    const response = await this.fetch(slot.upload_url, {
      method: 'POST',
      body,
      signal: AbortSignal.timeout(FILE_TIMEOUT_MS),
    });
    await response.body?.cancel();
    return slot.file_id;
  }

  /** Whoever posts a file can choose its address, and the bot's token goes with the request. */
  private isSlacks({ protocol, hostname }: URL): boolean {
    const api = new URL(this.credentials.apiUrl ?? SLACK_API);
    return protocol === api.protocol && `.${hostname}`.endsWith(`.${api.hostname}`);
  }

  private async fetch(url: string | URL, init: RequestInit): Promise<Response> {
    const response = await this.outbound.fetch(url, init).catch((error: unknown) => {
      throw unanswered('Slack', error);
    });
    if (response.ok) return response;
    await response.body?.cancel();
    if (response.status === 429) throw rateLimited('Slack', Number(response.headers.get('retry-after')));
    if (response.status >= 500) throw unanswered('Slack', undefined);
    throw new PlatformError(
      'rejected',
      `slack:http_${response.status}`,
      `Slack answered with the status ${response.status} for the file.`,
    );
  }
}
