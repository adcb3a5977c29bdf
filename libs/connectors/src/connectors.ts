import { randomBytes, randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { record } from '#libs/audit';
import { botById, Bots, findBot } from '#libs/bots';
import { CHANGES, notFound, Refusal } from '#libs/foundation';
import { Actor, memberById } from '#libs/identity';
import { CONNECTOR_PROTOCOL } from '#libs/runner-protocol';
import type { Description } from '#libs/runtimes';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { TurnQueue, unpark } from '#libs/turns';
import { type Connector, connectorTopic, hashOf, selectConnectors } from './connector.js';

const CODE_MINUTES = 30;
const MOST_PER_MEMBER = 20;
/** None that is easily taken for another. Sixteen of them hold 78 bits. */
const LETTERS = 'ABCDEFGHJKMNPQRSTVWXYZ23456789';
const NEW_CODE = 'Get a new one with "Add my agent" on the bot\'s page in the console.';

const codeHash = (code: string): Buffer =>
  hashOf(
    code
      .normalize('NFKC')
      .toUpperCase()
      .replace(/[^A-Z0-9]/g, ''),
  );

export interface Pairing {
  id: string;
  bot: string;
  secret: string;
  /** Why it is not its bot's runtime yet, if it is not. */
  obstacle?: string;
}

/** Agents on members' own machines, each for one bot. */
@Injectable()
export class Connectors {
  constructor(
    private readonly db: TenantDb,
    private readonly bots: Bots,
    private readonly queue: TurnQueue,
  ) {}

  add(actor: Actor, slug: string): Promise<{ id: string; code: string; expiresAt: Date }> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, slug, 'use');
      const letters = Array.from({ length: 16 }, () => LETTERS[randomInt(LETTERS.length)]).join('');
      const code = letters.replace(/(.{4})(?!$)/g, '$1-');
      await tx.rows(`delete from connector where secret_hash is null and code_expires_at < now() - interval '1 day'`);
      const [added] = await tx.rows<{ id: string; expiresAt: Date }>(
        `insert into connector (id, bot_id, owner_id, code_hash, code_expires_at)
         select $1, $2, $3, $4, now() + interval '${CODE_MINUTES} minutes'
         where (select count(*) from connector where owner_id = $3 and (secret_hash is not null or code_expires_at > now())) < ${MOST_PER_MEMBER}
         returning id, code_expires_at as "expiresAt"`,
        [newId(), bot.id, actor.member.id, codeHash(code)],
      );
      if (added) return { ...added, code };
      throw new Refusal(
        'conflict',
        'too_many_connectors',
        `A member can have ${MOST_PER_MEMBER} agents and open codes. Remove one first.`,
      );
    });
  }

  list(actor: Actor, slug: string): Promise<Connector[]> {
    return this.db.run(actor.tenantId, async (tx) => {
      const bot = await findBot(tx, actor, slug, 'read');
      return selectConnectors(tx, 'c.bot_id = $1 and secret_hash is not null', [bot.id]);
    });
  }

  /** No role can open someone else's machine. */
  share(actor: Actor, id: string, isShared: boolean): Promise<Connector> {
    return this.db.run(actor.tenantId, async (tx) => {
      const connector = await this.find(tx, actor, id);
      if (connector.ownerId !== actor.member.id)
        throw new Refusal('forbidden', 'forbidden', "Only the machine's owner can say who may set its agent to work.");
      await tx.rows('update connector set is_shared = $2 where id = $1', [id, isShared]);
      return { ...connector, isShared };
    });
  }

  async revoke(actor: Actor, id: string): Promise<void> {
    await this.db.run(actor.tenantId, async (tx) => {
      const { ownerId, botId } = await this.find(tx, actor, id);
      if (ownerId !== actor.member.id) actor.require('update', 'Bot', await botById(tx, botId));
      await tx.rows(`delete from connector where id = $1 returning pg_notify('${CHANGES}', $2)`, [
        id,
        connectorTopic(id),
      ]);
      await unpark(tx, botId);
    });
    this.queue.wake(actor.tenantId);
  }

  /** Uses a code up. */
  async pair(code: string, protocol: number, description: Description): Promise<Pairing> {
    if (protocol !== CONNECTOR_PROTOCOL)
      throw new Refusal(
        'conflict',
        'connector_version',
        `This connector speaks version ${protocol}, and the server version ${CONNECTOR_PROTOCOL}. Install the server's version of Workmate here; the code still holds.`,
      );
    const wrong = new Refusal(
      'unauthenticated',
      'code_wrong',
      `Workmate knows no such code. Check it for a typing mistake. ${NEW_CODE}`,
    );
    const [tenantId] = await this.db.lookUp('tenant_of_connector', codeHash(code));
    if (!tenantId) throw wrong;
    return this.db.run(tenantId, async (tx) => {
      await tx.rows('select from connector where code_hash = $1 for update', [codeHash(code)]);
      const [connector] = await selectConnectors(tx, 'code_hash = $1', [codeHash(code)]);
      if (!connector) throw wrong;
      if (connector.description)
        throw new Refusal(
          'conflict',
          'code_used',
          `That code has been used. If it was on this machine, run "workmate connect" alone. ${NEW_CODE}`,
        );
      if (connector.codeExpiresAt < new Date())
        throw new Refusal(
          'conflict',
          'code_expired',
          `That code has expired, as it lasts ${CODE_MINUTES} minutes. ${NEW_CODE}`,
        );
      const { id, bot, ownerId } = connector;
      const secret = `wmc_${randomBytes(32).toString('base64url')}`;
      await tx.rows('update connector set secret_hash = $2, description = $3, seen_at = now() where id = $1', [
        id,
        hashOf(secret),
        JSON.stringify(description),
      ]);
      const obstacle = await this.seat(tx, connector);
      const { tier, login, place } = description;
      const data = { id, bot, tier, login, place, isSeated: !obstacle };
      await record(tx, { action: 'connector_paired', actorId: ownerId, data });
      return { id, bot, secret, ...(obstacle && { obstacle }) };
    });
  }

  /** Resolves with what stands in the way, if anything. */
  private async seat(tx: TenantTx, { ownerId, botId, bot, runtime }: Connector): Promise<string | undefined> {
    const owner = new Actor(tx.tenantId, await memberById(tx, ownerId));
    if (!owner.can('update', 'Bot', await botById(tx, botId)))
      return 'A maintainer of the bot has to choose it as the runtime, in the console.';
    return this.bots.change(tx, owner, bot, { runtime }).then(
      () => undefined,
      (error: unknown) => (error instanceof Refusal ? error.message : Promise.reject(error as Error)),
    );
  }

  private async find(tx: TenantTx, actor: Actor, id: string): Promise<Connector> {
    const [connector] = await selectConnectors(tx, 'c.id = $1', [id]);
    const isInSight =
      connector &&
      (connector.ownerId === actor.member.id || actor.can('read', 'Bot', await botById(tx, connector.botId)));
    if (!connector || !isInSight) throw notFound('connector');
    return connector;
  }
}
