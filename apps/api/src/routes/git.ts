import { PassThrough, pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { NestExpressApplication } from '@nestjs/platform-express';
import type { Request, RequestHandler, Response } from 'express';
import { z } from 'zod';
import { WorkspaceAccess } from '#libs/bots';
import { httpStatusOf, notFound, Refusal, slug } from '#libs/foundation';
import { type Actor, Credentials } from '#libs/identity';
import { Knowledge } from '#libs/knowledge';
import {
  advertisement,
  GIT_SERVICES,
  GitError,
  type GitService,
  Intake,
  MAX_PUSH_MB,
  serveGit,
  type WorkspaceRepository,
} from '#libs/workspaces';
import { sendProblem } from '../http/problems.js';
import { RequestRate } from '../http/request-rate.js';

/** A fetch sends only the ids of what it has and wants. */
const MAX_WISHES_MB = 10;

type GitRequest = Request<{ workspace: string; service?: string }>;

interface Visit {
  actor: Actor;
  workspace: string;
  service: GitService;
  repository: WorkspaceRepository;
}

/** As git's password, with any user name, or as the user name alone. Never a cookie. */
function tokenOf({ headers }: GitRequest): string {
  const [, scheme = '', given = ''] = /^(\w+)\s+(.+)$/.exec(headers.authorization ?? '') ?? [];
  const [user, password] = Buffer.from(given, 'base64').toString().split(':');
  const token = (scheme.toLowerCase() === 'basic' ? password || user : given)?.trim();
  if (!token)
    throw new Refusal('unauthenticated', 'token_required', 'Give one of your Workmate tokens as the password.');
  return token;
}

/** Past the limit it just ends, which git reports. A push has room to meet git's own limit first, which names itself. */
function bodyOf(request: GitRequest, service: GitService): Readable {
  let left = (service === 'git-upload-pack' ? MAX_WISHES_MB : MAX_PUSH_MB + 10) * 2 ** 20;
  const limited = new PassThrough({
    transform: (chunk: Buffer, _encoding, done) =>
      done((left -= chunk.length) < 0 ? new Error('Too long') : null, chunk),
  });
  // Not a pipeline from the request, whose end would take the answer's socket with it.
  const decoded = request.pipe(
    /gzip/.test(request.headers['content-encoding'] ?? '') ? createGunzip() : new PassThrough(),
  );
  return pipeline(decoded, limited, () => request.unpipe().resume());
}

/** Git's smart HTTP. Whoever may read a workspace can clone it, and whoever may write its files can push. */
export function serveGitOverHttp(app: NestExpressApplication): void {
  const [credentials, access, intake] = [app.get(Credentials), app.get(WorkspaceAccess), app.get(Intake)];
  const [knowledge, rate] = [app.get(Knowledge), app.get(RequestRate)];

  const route =
    (
      answer: (visit: Visit, request: GitRequest, response: Response) => Promise<unknown>,
    ): RequestHandler<GitRequest['params']> =>
    async (request, response) => {
      try {
        const claim = request.headers.authorization ?? '';
        const actor = await rate.checking(request, claim, () => credentials.authenticate(tokenOf(request)));
        rate.countMember(actor.member.id);
        const service = z.enum(GIT_SERVICES).safeParse(request.params.service ?? request.query.service).data;
        const workspace = slug.safeParse(request.params.workspace.replace(/\.git$/, '')).data;
        if (!service || !workspace) throw notFound('workspace');
        const repository = await access.open(actor, workspace, service === 'git-upload-pack' ? 'use' : 'update');
        await answer({ actor, workspace, service, repository }, request, response);
      } catch (error) {
        if (response.headersSent || response.destroyed) return void response.destroy();
        if (!(error instanceof Refusal)) return sendProblem(response, error);
        if (error.kind === 'unauthenticated') response.set('www-authenticate', 'Basic realm="Workmate"');
        // Git shows plain text to its user.
        response.status(httpStatusOf(error)).type('text/plain').send(`${error.message}\n`);
      }
    };

  const express = app.getHttpAdapter().getInstance();
  express.get(
    '/git/:workspace/info/refs',
    route(async ({ repository, service }, _request, response) =>
      response.type(`application/x-${service}-advertisement`).send(await advertisement(repository, service)),
    ),
  );
  express.post(
    '/git/:workspace/:service',
    route(async ({ actor, workspace, service, repository }, request, response) => {
      // Git would wait for ever for the body of a client that left during the checks.
      if (response.destroyed) return;
      const left = new AbortController();
      response.type(`application/x-${service}-result`).once('close', () => left.abort());
      await serveGit(repository, service, {
        input: bodyOf(request, service),
        output: response,
        signal: left.signal,
        admit: (arrival) => intake.admitCommits(actor.tenantId, arrival),
        async onPush(from, to) {
          await access.notePush(actor, workspace, from, to);
          await knowledge.notice(await access.visit(actor, workspace));
        },
      }).catch((error: unknown) => {
        // Git has told its client why.
        if (!(error instanceof GitError)) throw error;
      });
      response.end();
    }),
  );
}
