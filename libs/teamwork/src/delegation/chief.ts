import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Tier } from '#libs/agents';
import { record } from '#libs/audit';
import { allBots, type Bot, Bots, findBot } from '#libs/bots';
import { displayName, Refusal, slug, slugFrom, storableText } from '#libs/foundation';
import type { AgentTool } from '#libs/gateway';
import type { Actor } from '#libs/identity';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import type { TurnAtWork, TurnExtension } from '#libs/turns';
import { checkedMembers } from '../groups/group.js';
import { Groups } from '../groups/groups.js';
import { actorOf } from '../summons.js';
import { WORDS } from '../words.js';
import { requirePerson } from './asked-by-person.js';
import { botNamed } from './delegations.js';

type Ask = Parameters<NonNullable<TurnExtension['equip']>>[1];
type ActName = keyof typeof WORDS.en.chief;

const Settings = z.object({
  name: displayName,
  role: z.string().overwrite(storableText).trim().min(1).max(4000).describe('What it is for, in words addressed to it'),
  model: z.string().trim().max(300).describe('As PROVIDER/MODEL; by default yours'),
  tier: Tier.describe('By default yours'),
  workspace: slug.describe('By default a new one'),
});
const colleague = z.string().max(200).describe("The colleague's slug or name");
const Hiring = Settings.partial().required({ name: true, role: true }).extend({ slug: slug.optional() });
const Change = Settings.partial().extend({ bot: colleague });
const Retiring = z.object({ bot: colleague });
const Grouping = z.object({ name: displayName, bots: z.array(colleague).min(2).max(10) });

/** An act whose rights have been checked, as its card will show it. */
interface Plan {
  shown: Record<string, unknown>;
  /** Resolves with the slug or id of what it has made or changed. */
  carryOut(actor: Actor): Promise<string>;
}

const defined = <Fields extends object>(fields: Fields): { [Name in keyof Fields]?: NonNullable<Fields[Name]> } =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as object;

async function visibleBot(tx: TenantTx, actor: Actor, name: string): Promise<Bot> {
  return botNamed(
    (await allBots(tx)).filter((bot) => actor.can('read', 'Bot', bot)),
    name,
  );
}

/** A chief has no rights of its own. It acts with its requester's, and only once that person has confirmed it. */
@Injectable()
export class Chief {
  constructor(
    private readonly db: TenantDb,
    private readonly bots: Bots,
    private readonly groups: Groups,
  ) {}

  tools(at: TurnAtWork, ask: Ask): AgentTool[] {
    const tool = <Input extends z.ZodObject>(
      name: ActName,
      description: string,
      input: Input,
      plan: (tx: TenantTx, actor: Actor, given: z.output<Input>) => Plan | Promise<Plan>,
    ): AgentTool<Input> => ({
      name,
      description: `${description} The person confirms it on a card.`,
      input,
      run: (given) => this.act(at, ask, name, (tx, actor) => plan(tx, actor, at.mask.value(given))),
    });
    return [
      tool('create_colleague', 'Creates a new bot, open to the same people as you.', Hiring, (_tx, actor, given) =>
        this.hiring(at.bot, actor, given),
      ),
      tool('change_colleague', "Changes a bot's settings.", Change, async (tx, actor, { bot: name, ...changes }) => {
        const bot = await findBot(
          tx,
          actor,
          (await visibleBot(tx, actor, name)).slug,
          changes.workspace ? 'administer' : 'update',
        );
        const carryOut = async (by: Actor): Promise<string> =>
          (await this.bots.update(by, bot.slug, defined(changes))).slug;
        return { shown: { bot: bot.slug, ...defined(changes) }, carryOut };
      }),
      tool(
        'retire_colleague',
        'Retires a bot. Its files and history stay.',
        Retiring,
        async (tx, actor, { bot: name }) => {
          const bot = await findBot(tx, actor, (await visibleBot(tx, actor, name)).slug, 'administer');
          return {
            shown: { bot: bot.slug },
            carryOut: async (by) => (await this.bots.update(by, bot.slug, { isRetired: true })).slug,
          };
        },
      ),
      tool(
        'form_group',
        'Forms a group of bots in the web chat.',
        Grouping,
        async (tx, actor, { name, bots: names }) => {
          const bots = (await Promise.all(names.map((each) => visibleBot(tx, actor, each)))).map((bot) => bot.slug);
          await checkedMembers(tx, actor, bots);
          return {
            shown: { name, bots: bots.join(', ') },
            carryOut: async (by) => (await this.groups.form(by, name, bots)).id,
          };
        },
      ),
    ];
  }

  private hiring(
    { settings, openToAll, memberIds, maintainerIds }: Bot,
    actor: Actor,
    given: z.infer<typeof Hiring>,
  ): Plan {
    const require = (by: Actor): void => {
      if (!by.ability.can('create', 'Bot')) throw by.forbidden('create', 'Bot');
    };
    require(actor);
    const { model, tier, runtime } = settings;
    const fields = {
      slug: slugFrom(given.name, `colleague-${Date.now().toString(36)}`),
      model,
      tier,
      runtime,
      ...defined(given),
      name: given.name,
      role: given.role,
    };
    const members = openToAll ? ('all' as const) : [...memberIds, ...maintainerIds];
    return {
      shown: fields,
      carryOut: async (by) => {
        require(by);
        return (await this.bots.create(by, { ...fields, members })).slug;
      },
    };
  }

  private async act(
    at: TurnAtWork,
    ask: Ask,
    name: ActName,
    planned: (tx: TenantTx, actor: Actor) => Plan | Promise<Plan>,
  ): Promise<string> {
    const { tenantId, turn, bot } = at;
    const plan = await this.db.run(tenantId, async (tx) => {
      await requirePerson(tx, at);
      return planned(tx, await actorOf(tx, turn));
    });
    const detail = Object.entries(plan.shown)
      .map(([field, value]) => `${field}: ${JSON.stringify(value)}`)
      .join('\n');
    const answer = await ask({
      kind: 'permission',
      summary: WORDS[turn.terms.language].chief[name](bot.settings.name),
      detail,
    });
    // A maintainer can answer any of a bot's questions, but this is done in the requester's name.
    if (
      typeof answer !== 'object' ||
      !['allowed', 'always'].includes(answer.status) ||
      answer.decidedBy !== turn.requesterId
    )
      throw new Refusal(
        'forbidden',
        'not_confirmed',
        'The person who asked has not confirmed it, so nothing was changed.',
      );

    const subject = await plan.carryOut(await this.db.run(tenantId, (tx) => actorOf(tx, turn)));
    const data = { act: name, subject, chief: bot.slug, turnId: turn.id, approvalId: answer.id };
    await this.db.run(tenantId, (tx) => record(tx, { action: 'team_changed', actorId: turn.requesterId, data }));
    return `Done: ${subject}`;
  }
}
