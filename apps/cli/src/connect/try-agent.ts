import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { knownProfile, type Order } from '#libs/runtimes';
import type { Gatekeeper } from './gatekeeper.js';
import type { LocalRunner } from './local-runner.js';
import type { Choice } from './options.js';

const PATIENCE_MS = 90_000;
/** A banner may come before the first message. */
const MOST_STRAY_LINES = 200;
const ACP_VERSION = 1;
const AUTH_REQUIRED = -32_000;

// Read without the SDK, which drops the lines that are not ACP. Here they are what the owner has to be shown.
const Message = z.object({
  jsonrpc: z.literal('2.0'),
  id: z.unknown().optional(),
  method: z.string().optional(),
  result: z.object({ protocolVersion: z.number().optional() }).nullish(),
  error: z.object({ code: z.number(), message: z.string() }).optional(),
});

function read(line: string): z.infer<typeof Message> | undefined {
  try {
    return Message.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

const excerpt = (text: string): string => stripVTControlCharacters(text).trim().slice(-300);

/** Starts the agent as a turn would, and opens a session, which costs nothing. Throws with what to do if that fails. */
export async function tryAgent({ description }: Choice, runner: LocalRunner, gatekeeper: Gatekeeper): Promise<void> {
  const { title, apis } = gatekeeper.profile;
  const model = { id: 'trial', api: apis[0] ?? 'openai-chat', contextTokens: 200_000, maxOutputTokens: 8192 };
  const order: Order = { token: 'trial', tier: description.tier, servers: [], model };
  const link = await runner.link();
  const [turn, signal] = [{ conversationId: randomUUID(), fence: 1 }, AbortSignal.timeout(PATIENCE_MS)];
  try {
    const { launch, sessionPlace } = gatekeeper.seating(
      await link.call('begin', { ...turn, uid: 1000 }, signal),
      order,
    );
    const { input, output, result } = link.start('agent', { ...turn, launch }, signal);
    const send = (id: string, params: object): unknown =>
      input.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: id, params })}\n`);
    send('initialize', { protocolVersion: ACP_VERSION, clientCapabilities: {} });
    const strays: string[] = [];
    for await (const line of createInterface({ input: output })) {
      const message = read(line);
      if (!message && line.trim() && strays.push(line) > MOST_STRAY_LINES) break;
      if (!message || message.method) continue;
      strays.length = 0;
      if (message.error?.code === AUTH_REQUIRED) {
        const login = description.isKnown && knownProfile(description.agent)?.local.login;
        throw new Error(
          `${title} is not signed in. Sign in${login ? ` with "${login}"` : ''}, or use --login gateway.`,
        );
      }
      if (message.error) throw new Error(`${title} could not open a session: ${excerpt(message.error.message)}`);
      const version = message.result?.protocolVersion ?? ACP_VERSION;
      if (version !== ACP_VERSION)
        throw new Error(
          `${title} speaks version ${version} of ACP, and Workmate version ${ACP_VERSION}. Update the older of the two.`,
        );
      // With the gateway, a session needs the server, and there is no login to check.
      if (message.id === 'session/new' || description.login === 'gateway') return;
      send('session/new', { cwd: sessionPlace.cwd, mcpServers: [] });
    }
    if (strays[0])
      throw new Error(
        `${title} prints something other than ACP: ${JSON.stringify(excerpt(strays[0]))}. Check that its command starts it in ACP mode, and that it logs to stderr.`,
      );
    if (signal.aborted) throw new Error(`${title} does not answer. Check that its command starts it in ACP mode.`);
    const { code, stderr } = await result;
    throw new Error(
      code === 126 || code === 127
        ? `${title} could not be started (${excerpt(stderr)}). Install it${description.isContained ? ' in the image' : ''}, or correct its command.`
        : `${title} stopped at once. Run it by hand to see why. It said: ${excerpt(stderr)}`,
    );
  } finally {
    await link
      .call('end', { ...turn, warmAgent: null, wipe: true }, AbortSignal.timeout(PATIENCE_MS))
      .catch(() => undefined);
    link.close();
  }
}
