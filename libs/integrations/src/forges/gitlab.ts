import { MergeRequests } from '@gitbeaker/core';
import { createRequesterFn, type RequestOptions, type ResponseBodyTypes } from '@gitbeaker/requester-utils';
import { z } from 'zod';
import type { ForgeAccess, ForgeApi, PullRequest } from './forge.js';

const Request = z
  .object({ iid: z.int32(), web_url: z.url({ protocol: /^https?$/ }), state: z.string() })
  .transform(({ iid, web_url, state }): PullRequest => ({ number: iid, url: web_url, isOpen: state === 'opened' }));

/** GitLab carries out a line such as `/merge` with the token's rights. */
const withoutQuickActions = (text: string): string => text.replace(/^([ \t]*)\//gm, '$1\\/');

export function gitLab({ origin, project, token, fetch }: ForgeAccess): ForgeApi {
  // Its own requester would go past the guard on outbound addresses.
  const requesterFn = createRequesterFn(
    (_resource, options) => Promise.resolve(options),
    async <Body extends ResponseBodyTypes>(endpoint: string, options: RequestOptions = {}) => {
      const { prefixUrl = '', searchParams, method, headers, body } = options;
      const url = `${prefixUrl.replace(/\/$/, '')}/${endpoint}${searchParams ? `?${searchParams}` : ''}`;
      const response = await fetch(url, { method, headers, body: typeof body === 'string' ? body : undefined });
      return {
        body: (await response.json()) as Body,
        headers: Object.fromEntries(response.headers),
        status: response.status,
      };
    },
  );
  const requests = new MergeRequests({ host: origin, token, requesterFn });
  return {
    async find(sourceBranch) {
      return z
        .array(Request)
        .parse(await requests.all({ projectId: project, sourceBranch, perPage: 1, maxPages: 1 }))[0];
    },
    async open(branch, base, { title, body }) {
      return Request.parse(
        await requests.create(project, branch, base, title, { description: withoutQuickActions(body) }),
      );
    },
    async describe(number, { title, body }) {
      return Request.parse(await requests.edit(project, number, { title, description: withoutQuickActions(body) }));
    },
  };
}
