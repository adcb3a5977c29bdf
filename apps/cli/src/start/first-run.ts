import { createInterface } from 'node:readline/promises';
import { z } from 'zod';
import { PlainOutput } from '../chat/output.js';
import { Talk } from '../chat/talk.js';
import { call, type Login, Refused } from '../client.js';
import { login, savedLogin } from '../login.js';
import { KNOWN_PROVIDERS, type KnownProvider } from './known-providers.js';

const BOT = 'assistant';
const ROLE = 'You are a helpful colleague. You answer questions, and do work with the files in the workspace.';
const List = z.object({ items: z.array(z.unknown()) });
const Model = z.looseObject({ id: z.string(), price: z.looseObject({ input: z.string(), output: z.string() }) });
const Preset = z.object({ slug: z.string(), api: z.string(), baseUrl: z.string(), models: z.tuple([Model], Model) });
const CreatedTenant = z.object({ inviteUrl: z.string() });

type Question = (text: string, fallback?: string) => Promise<string>;

/** Shows the way into a new installation. With a provider's key at hand, it also offers to lead to a first answer in the terminal. */
export async function greet(operator: Login, tokenSource: string): Promise<void> {
  await offerConsole(operator);
  const { items } = await call(operator, '/operator/tenants?limit=1', List);
  const owner = items.length > 0 ? await ownerWithoutBot(operator.url) : undefined;
  if (items.length > 0 && !owner) return;
  const providers = KNOWN_PROVIDERS.filter(({ keyVariable }) => process.env[keyVariable]?.trim());
  if (
    process.stdin.isTTY &&
    process.stdout.isTTY &&
    providers.length > 0 &&
    (await leadToFirstAnswer(operator, owner, providers))
  )
    return;
  if (!owner)
    console.log(
      `Scripts can create a company through the API, as docs/api.md shows. The operator's token is in ${tokenSource}`,
    );
}

/** Until there is an operator, each start makes a new link, which ends the one before. */
async function offerConsole(operator: Login): Promise<void> {
  if ((await call(operator, '/operator/operators', List)).items.length > 0) return;
  const { url } = await call(operator, '/operator/links', z.object({ url: z.string() }), {});
  console.log(`\nTo set Workmate up, open this link. It works once, and makes you its operator:\n\n  ${url}\n`);
}

/** A set-up that broke off after making the company goes on at the next start. */
async function ownerWithoutBot(url: string): Promise<Login | undefined> {
  const saved = savedLogin();
  if (saved?.url !== url) return undefined;
  const providers = await call(saved, '/providers', List).catch(() => undefined);
  return providers?.items.length === 0 ? saved : undefined;
}

async function leadToFirstAnswer(
  operator: Login,
  knownOwner: Login | undefined,
  providers: KnownProvider[],
): Promise<boolean> {
  // Not in raw mode, so that Ctrl-C still stops the server.
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const lines = terminal[Symbol.asyncIterator]();
  const question: Question = async (text, fallback) => {
    process.stdout.write(fallback ? `${text} [${fallback}]: ` : `${text}: `);
    const line = await lines.next();
    if (line.done) throw new Error('The set-up was left. Workmate keeps running.');
    return line.value.trim() || fallback || question(text);
  };
  try {
    console.log(`\nThere is no ${knownOwner ? 'bot' : 'company'} yet.`);
    for (const provider of providers) {
      const answer = await question(
        `Set one up with the ${provider.title} key in ${provider.keyVariable}? (yes or no)`,
        'yes',
      );
      if (!/^y/i.test(answer)) continue;
      const owner = knownOwner ?? (await createCompany(operator, question));
      await createBot(owner, provider);
      const request = await question('\nAsk your bot something', 'What can you do for us?');
      const talk = new Talk(owner, BOT, 'terminal', new PlainOutput());
      talk.listenTo(terminal);
      await talk.say(request);
      await talk.finish();
      const command = process.env.npm_command ? 'npx workmate' : 'workmate';
      console.log(`\nWorkmate keeps running here. Go on in another terminal with: ${command} chat ${BOT}`);
      return true;
    }
    return false;
  } finally {
    terminal.close();
  }
}

async function createCompany(operator: Login, question: Question): Promise<Login> {
  const tenant = await untilAccepted(async () => {
    const name = await question("Your company's name", 'My company');
    const ownerEmail = await question('Your e-mail address', 'owner@company.example');
    const tenantSlug =
      name
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join('-')
        .slice(0, 63) ?? 'company';
    return call(operator, '/operator/tenants', CreatedTenant, { slug: tenantSlug, name, ownerEmail });
  });
  return login(tenant.inviteUrl, undefined, operator.url);
}

async function createBot(owner: Login, provider: KnownProvider): Promise<void> {
  const { items } = await call(owner, '/providers/presets', z.object({ items: z.array(Preset) }));
  const {
    slug,
    api,
    baseUrl,
    models: [model],
  } = Preset.parse(items.find((preset) => preset.slug === provider.slug));
  const apiKey = process.env[provider.keyVariable];
  await call(owner, '/providers', z.unknown(), {
    slug,
    api,
    baseUrl: provider.baseUrl(process.env) || baseUrl,
    apiKey,
    models: [model],
  });
  await call(owner, '/bots', z.unknown(), { slug: BOT, name: 'Assistant', role: ROLE, model: `${slug}/${model.id}` });
  console.log(
    `The bot "${BOT}" uses ${model.id}, counted at $${model.price.input} in and $${model.price.output} out per million tokens.`,
  );
}

async function untilAccepted<Answer>(attempt: () => Promise<Answer>): Promise<Answer> {
  return attempt().catch((error: Error) => {
    if (!(error instanceof Refused)) throw error;
    console.log(error.message);
    return untilAccepted(attempt);
  });
}
