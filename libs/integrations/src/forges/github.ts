import { request as octokit } from '@octokit/request';
import { z } from 'zod';
import type { ForgeAccess, ForgeApi, PullRequest } from './forge.js';

const Pull = z
  .object({ number: z.int32(), html_url: z.url({ protocol: /^https?$/ }), state: z.string() })
  .transform(({ number, html_url, state }): PullRequest => ({ number, url: html_url, isOpen: state === 'open' }));

/** GitHub's own hosts have their API on a host of its own, and an Enterprise Server under a path. */
function gitHubApiUrl(origin: string): string {
  const { hostname } = new URL(origin);
  return /^github\.com$|\.ghe\.com$/.test(hostname) ? `https://api.${hostname}` : `${origin}/api/v3`;
}

export function gitHub({ origin, project, token, fetch }: ForgeAccess): ForgeApi {
  const [owner = '', repo = ''] = project.split('/');
  const request = octokit.defaults({
    baseUrl: gitHubApiUrl(origin),
    headers: { authorization: `Bearer ${token}`, 'user-agent': 'Workmate' },
    request: { fetch },
  });
  return {
    async find(branch) {
      const query = { owner, repo, head: `${owner}:${branch}`, state: 'all', per_page: 1 } as const;
      return z.array(Pull).parse((await request('GET /repos/{owner}/{repo}/pulls', query)).data)[0];
    },
    async open(head, base, { title, body }) {
      return Pull.parse(
        (await request('POST /repos/{owner}/{repo}/pulls', { owner, repo, head, base, title, body })).data,
      );
    },
    async describe(pull_number, { title, body }) {
      const fields = { owner, repo, pull_number, title, body };
      return Pull.parse((await request('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', fields)).data);
    },
  };
}
