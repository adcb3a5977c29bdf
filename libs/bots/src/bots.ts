import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { DEFAULT_RUNTIME, type Offer, requireFit, Runtimes } from '#libs/agents';
import { requireRoomForBot } from '#libs/billing';
import { isUniqueViolation, notFound, type Page, pageOf, type PageRequest, Refusal, slugTaken } from '#libs/foundation';
import { type Actor, requireMembers } from '#libs/identity';
import { findModel } from '#libs/models';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { adoptInstructions, Workspace, Workspaces } from '#libs/workspaces';
import { type Bot, type BotAccess, botById, type BotSettings, findBot, lastCommitOf, selectBots } from './bot.js';
import { type TemplateName, TEMPLATES } from './templates.js';

export interface BotChanges extends Partial<Omit<BotSettings, 'safeCommands'>> {
  /** Null goes back to the default list. */
  safeCommands?: string[] | null;
  slug?: string;
  members?: 'all' | string[];
  maintainers?: string[];
  isRetired?: boolean;
}

export type NewBot = BotChanges & Pick<BotSettings, 'name' | 'model'> & { slug: string; template?: TemplateName };

export interface Revision {
  id: string;
  revision: number;
  settings: BotSettings;
  createdBy: string;
  createdByName: string;
  createdAt: Date;
}

/** The commit whose instructions a revision brings, and the one whose instructions it expects to replace. */
interface Instructions {
  from: string;
  subject: string;
  expected?: string;
}

type Revised = Bot & { instructions?: Instructions | undefined };
type Revising = (before: Bot, tx: TenantTx) => Revised | Promise<Revised>;

const OVERTAKEN = new Refusal(
  'conflict',
  'bot_changed',
  'The bot or its instructions have changed since this was tried. Reflect again.',
);

function changedAccess(access: BotAccess, { members, maintainers, isRetired }: BotChanges): BotAccess {
  return {
    isRetired: isRetired ?? access.isRetired,
    openToAll: members ? members === 'all' : access.openToAll,
    memberIds: members === 'all' ? [] : [...new Set(members ?? access.memberIds)],
    maintainerIds: [...new Set(maintainers ?? access.maintainerIds)],
  };
}

function changedSettings(
  settings: BotSettings,
  changes: Omit<BotChanges, 'slug' | 'members' | 'maintainers' | 'isRetired'>,
): BotSettings {
  const { safeCommands, ...rest } = { ...settings, ...changes };
  return safeCommands ? { ...rest, safeCommands } : rest;
}

@Injectable()
export class Bots {
  constructor(
    private readonly db: TenantDb,
    private readonly runtimes: Runtimes,
    private readonly workspaces: Workspaces,
  ) {}

  /** `furnish` runs in the same transaction. */
  create(
    actor: Actor,
    { slug, members, maintainers, isRetired = false, template: templateName, ...given }: NewBot,
    furnish?: (tx: TenantTx, bot: Bot) => Promise<unknown>,
  ): Promise<Bot> {
    const template = templateName && TEMPLATES[templateName];
    const defaults = { utilityModel: null, runtime: DEFAULT_RUNTIME, tier: 'allowlist', workspace: slug } as const;
    const own = { name: given.name, role: template?.role.en ?? '', model: given.model };
    const settings = changedSettings({ ...defaults, ...template?.settings, ...own }, given);
    const access = changedAccess(
      { openToAll: true, memberIds: [], maintainerIds: [], isRetired },
      { members, maintainers },
    );
    return this.db.run(actor.tenantId, async (tx) => {
      await requireRoomForBot(tx);
      const bot = { ...access, id: newId(), slug, revision: 1, settings };
      await this.store(tx, bot);
      // Sharing a workspace opens it to this bot's people, so it never happens by a coincidence of names.
      if (!given.workspace && (await tx.manager.existsBy(Workspace, { slug }))) {
        throw new Refusal(
          'conflict',
          'slug_taken',
          `There is already a workspace "${slug}". Name it in "workspace" to share it, or name a new one.`,
        );
      }
      const made = { ...bot, workspaceId: await this.addRevision(tx, actor, bot) };
      await furnish?.(tx, made);
      // Last, as the transaction cannot take it back.
      if (template) await this.workspaces.furnish(tx.tenantId, made.workspaceId, template.folders, templateName);
      return made;
    });
  }

  update(
    actor: Actor,
    currentSlug: string,
    { slug = currentSlug, members, maintainers, isRetired, ...given }: BotChanges,
  ): Promise<Bot> {
    return this.revise(actor, currentSlug, (before) => ({
      ...before,
      ...changedAccess(before, { members, maintainers, isRetired }),
      slug,
      settings: changedSettings(before.settings, given),
    }));
  }

  /** By a new revision with that one's settings, and perhaps the instructions that it last had. Who may use the bot stays as it is. */
  rollBack(actor: Actor, slug: string, revision: number, withInstructions = false): Promise<Bot> {
    return this.revise(actor, slug, async (before, tx) => {
      if (revision > before.revision) throw notFound('revision');
      const earlier = await botById(tx, before.id, revision);
      const from = withInstructions ? await lastCommitOf(tx, earlier) : undefined;
      const subject = `Go back to the instructions of ${slug}'s revision ${revision}`;
      return { ...before, settings: earlier.settings, instructions: from ? { from, subject } : undefined };
    });
  }

  /** A new revision from a change that was worked out for `bot`, unless that has changed since. */
  adopt(tx: TenantTx, actor: Actor, bot: Bot, instructions: Instructions | undefined): Promise<Bot> {
    return this.reviseIn(tx, actor, bot.slug, (before) => {
      if (before.revision !== bot.revision) throw OVERTAKEN;
      return { ...before, settings: bot.settings, instructions };
    });
  }

  /** Within the caller's transaction, in which a refusal leaves nothing changed. */
  change(tx: TenantTx, actor: Actor, slug: string, changes: Partial<BotSettings>): Promise<Bot> {
    return this.reviseIn(tx, actor, slug, (before) => ({ ...before, settings: { ...before.settings, ...changes } }));
  }

  /** With a `slug`, also those of that bot alone. */
  runtimeOffers(actor: Actor, slug: string | undefined): Promise<Offer[]> {
    return this.db.run(actor.tenantId, async (tx) =>
      this.runtimes.offers(tx, slug && (await findBot(tx, actor, slug, 'read')).id),
    );
  }

  get(actor: Actor, slug: string): Promise<Bot> {
    return this.db.run(actor.tenantId, (tx) => findBot(tx, actor, slug, 'read'));
  }

  async list(actor: Actor, { after, limit }: PageRequest): Promise<Page<Bot>> {
    const bots = await this.db.run(actor.tenantId, (tx) =>
      selectBots(tx, '$1::uuid is null or b.id > $1', [after ?? null]),
    );
    return pageOf(
      bots.filter((bot) => actor.can('read', 'Bot', bot)),
      limit,
    );
  }

  revisions(actor: Actor, slug: string, { after, limit }: PageRequest): Promise<Page<Revision>> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, slug, 'read');
      const rows = await tx.rows<Revision>(
        `select revision::text as id, revision, settings, created_by as "createdBy", created_at as "createdAt",
           (select name from member where id = created_by) as "createdByName"
         from bot_revision where bot_id = $1 and revision > $2::bigint order by revision limit $3`,
        [bot.id, after ?? 0, limit + 1],
      );
      return pageOf(rows, limit);
    });
  }

  private revise(actor: Actor, slug: string, change: Revising): Promise<Bot> {
    return this.db.run(actor.tenantId, (tx) => this.reviseIn(tx, actor, slug, change));
  }

  private async reviseIn(tx: TenantTx, actor: Actor, slug: string, change: Revising): Promise<Bot> {
    await tx.rows('select from bot where slug = $1 for no key update', [slug]);
    const before = await findBot(tx, actor, slug, 'update');
    const { instructions, ...bot } = await change(before, tx);
    if (
      bot.settings.workspace !== before.settings.workspace ||
      bot.isRetired !== before.isRetired ||
      !isDeepStrictEqual(bot.maintainerIds, before.maintainerIds)
    ) {
      actor.require('administer', 'Bot', before);
    }
    if (before.isRetired && !bot.isRetired) await requireRoomForBot(tx);
    if (instructions || !isDeepStrictEqual(bot.settings, before.settings)) {
      bot.revision++;
      const left = this.workspaces.repository(tx.tenantId, before.workspaceId);
      // A bot whose repository is lost can still be given another.
      bot.workspaceId = await this.addRevision(tx, actor, bot, await left.main().catch(() => undefined));
    }
    await this.store(tx, bot);
    // Last, as the transaction cannot take it back.
    if (instructions) {
      const { from, subject, expected } = instructions;
      const authorship = { author: actor.member.name, subject, act: `revision ${newId()}` };
      const repository = this.workspaces.repository(tx.tenantId, bot.workspaceId);
      if ((await adoptInstructions(repository, from, authorship, expected)) === 'overtaken') throw OVERTAKEN;
    }
    return bot;
  }

  private async store(tx: TenantTx, bot: Omit<Bot, 'workspaceId'>): Promise<void> {
    await requireMembers(tx, [...bot.memberIds, ...bot.maintainerIds]);
    await tx
      .rows(
        `insert into bot (id, slug, revision, open_to_all, member_ids, maintainer_ids, is_retired) values ($1, $2, $3, $4, $5, $6, $7)
         on conflict (tenant_id, id) do update set slug = $2, revision = $3, open_to_all = $4, member_ids = $5, maintainer_ids = $6, is_retired = $7`,
        [bot.id, bot.slug, bot.revision, bot.openToAll, bot.memberIds, bot.maintainerIds, bot.isRetired],
      )
      .catch((error: unknown) => {
        throw isUniqueViolation(error) ? slugTaken('bot', bot.slug) : error;
      });
  }

  private async requireWorkable(tx: TenantTx, id: string, settings: BotSettings): Promise<void> {
    const model = await findModel(tx, settings.model);
    if (settings.utilityModel) await findModel(tx, settings.utilityModel);
    requireFit(await this.runtimes.named(tx, id, settings.runtime), model.provider.api, settings.tier);
  }

  /** Resolves with the id of the revision's workspace. */
  private async addRevision(
    tx: TenantTx,
    actor: Actor,
    { id, revision, settings }: Omit<Bot, 'workspaceId'>,
    earlierCommit?: string,
  ): Promise<string> {
    await this.requireWorkable(tx, id, settings);
    const workspace = await this.workspaces.ensure(tx, settings.workspace);
    await tx.rows(
      'insert into bot_revision (bot_id, revision, workspace_id, settings, created_by, earlier_commit) values ($1, $2, $3, $4, $5, $6)',
      [id, revision, workspace.id, JSON.stringify(settings), actor.member.id, earlierCommit],
    );
    return workspace.id;
  }
}
