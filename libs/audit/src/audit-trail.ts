import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { toCsv } from '#libs/foundation';
import { TenantDb } from '#libs/tenancy';
import { Link, type Verdict, verifyChain } from './chain.js';
import { type Header, TRAIL_FILE } from './trail-file.js';
import { NAMES } from './trail.js';
import { headOf, Witness } from './witness.js';

export const TrailFormat = z.enum(['jsonl', 'csv']);

const AT_ONCE = 2000;
const CSV_COLUMNS = [
  'position',
  'at',
  'action',
  'actorName',
  'actorId',
  'memberName',
  'memberId',
  'data',
  'id',
  'hash',
] as const;

type NamedLink = Link & { actorName: string; memberName: string | null };

/** A tenant's chain as a whole. It is read a page at a time, up to the head that it had at the start. */
@Injectable()
export class AuditTrail {
  constructor(
    private readonly db: TenantDb,
    private readonly witness: Witness,
  ) {}

  async verify(tenantId: string): Promise<Verdict> {
    const header = await this.header(tenantId);
    const heads = [header.head, header.witnessed].filter((head) => head !== null);
    return verifyChain({ ...header, heads }, flat(this.pages(header)));
  }

  /** The form that can be verified. It has no names, since the hashes do not cover them. */
  async *jsonl(tenantId: string): AsyncGenerator<string> {
    const header = await this.header(tenantId);
    yield `${JSON.stringify(header)}\n`;
    for await (const page of this.pages(header))
      yield page.map((link) => `${JSON.stringify(Link.parse(link))}\n`).join('');
  }

  async *csv(tenantId: string): AsyncGenerator<string> {
    const header = await this.header(tenantId);
    yield toCsv([[...CSV_COLUMNS]]);
    for await (const page of this.pages(header)) {
      const rows = page.map((link) => CSV_COLUMNS.map((column) => String(link[column] ?? '')));
      yield toCsv(rows, { continues: true });
    }
  }

  private async header(tenantId: string): Promise<Header> {
    // Read first, so that it cannot be ahead of the head.
    const witnessed = await this.witness.noted(tenantId);
    const [head, [beside]] = await this.db.run(tenantId, (tx) =>
      Promise.all([
        headOf(tx),
        tx.rows<{ count: number }>(
          'select count(*)::int from trail where not exists (select from trail_link where entry_id = trail.id)',
        ),
      ]),
    );
    const exportedAt = new Date().toISOString();
    return { ...TRAIL_FILE, tenantId, exportedAt, head, witnessed, unchained: beside?.count ?? 0 };
  }

  private async *pages({ tenantId, head }: Header): AsyncGenerator<NamedLink[]> {
    for (let after: number | undefined = 0; after !== undefined;) {
      const values: number[] = [after, head?.position ?? 0, AT_ONCE];
      const page: NamedLink[] = await this.db.run(tenantId, (tx) =>
        tx.rows<NamedLink>(
          `select position::float8, id, trail_time(at) as at, action, actor_id as "actorId", member_id as "memberId",
             data::text, hash, ${NAMES}
           from trail_link link join trail on id = entry_id
           where link.position > $1 and link.position <= $2 order by link.position limit $3`,
          values,
        ),
      );
      if (page.length > 0) yield page;
      after = page[AT_ONCE - 1]?.position;
    }
  }
}

async function* flat<Item>(pages: AsyncIterable<Item[]>): AsyncGenerator<Item> {
  for await (const page of pages) yield* page;
}
