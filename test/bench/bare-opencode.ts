import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { fromRoot } from '#launcher/checkout.js';
import { bundledPrograms } from '#libs/agents';
import { knownProfile } from '#libs/runtimes';
import type { ScriptedModel } from '../stand-ins/model/scripted-model.js';
import { modelNamed } from '../support/company.js';
import { scratchFolder } from '../support/installation.js';

/** The baseline: OpenCode straight over ACP, with the very settings and workspace that Workmate gives it, and nothing in between. */
export function prepareBareOpenCode(model: ScriptedModel) {
  const desk = scratchFolder();
  const [checkout, home, approved] = ['checkout', 'home', 'approved'].map((name) => join(desk, name)) as [
    string,
    string,
    string,
  ];
  for (const folder of [checkout, approved]) cpSync(fromRoot('templates/workspace'), folder, { recursive: true });
  execFileSync(
    'sh',
    ['-c', 'git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm start'],
    { cwd: checkout },
  );
  const { args, env, files } = knownProfile('opencode').launch({
    gatewayUrl: model.url,
    token: model.newKey(),
    model: { ...modelNamed('m1'), api: 'openai-chat' },
    approvedFolder: approved,
    homeFolder: home,
    runtimesFolder: desk,
  });
  for (const [path, content] of Object.entries({ ...files, 'home/tmp/.keep': '' })) {
    mkdirSync(dirname(join(desk, path)), { recursive: true });
    writeFileSync(join(desk, path), content);
  }

  return async function start() {
    const child = spawn(bundledPrograms().opencode, args, {
      cwd: checkout,
      env: { ...env, PATH: process.env.PATH, HOME: home, TMPDIR: join(home, 'tmp') },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    const { agent } = acp
      .client({ name: 'bench' })
      .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
    await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} });
    const { sessionId } = await agent.request('session/new', { cwd: checkout, mcpServers: [] });
    return {
      ask: (text: string) => agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }),
      async stop() {
        child.kill('SIGKILL');
        await once(child, 'exit');
        rmSync(desk, { recursive: true, force: true });
      },
    };
  };
}
