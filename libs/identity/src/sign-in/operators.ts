import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { v7 as newId } from 'uuid';
import { isUniqueViolation, notFound, Refusal, sha256 } from '#libs/foundation';
import { linkGone, newSecret, SIGN_IN_MS } from '../credentials.js';

const LINK_MS = 24 * 3600_000;

export interface Operator {
  id: string;
  email: string;
  name: string;
}

/** The people who run the installation, and their settings. None of it belongs to a tenant, or opens one. */
@Injectable()
export class Operators {
  constructor(private readonly source: DataSource) {}

  list(): Promise<Operator[]> {
    return this.source.query('select id, email, name from operator order by id');
  }

  async remove(id: string): Promise<void> {
    const [, removed] = await this.source.query<[unknown, number]>('delete from operator where id = $1', [id]);
    if (removed === 0) throw notFound('operator');
    // They may have made one.
    await this.source.query('delete from operator_credential where operator_id is null');
  }

  /** The code of a link that makes one operator. It takes the place of any earlier one. */
  async newLink(): Promise<string> {
    await this.source.query('delete from operator_credential where operator_id is null');
    return this.issue(null, 'wmf', LINK_MS);
  }

  async requireLink(code: string): Promise<void> {
    const sql = 'select from operator_credential where hash = $1 and operator_id is null and expires_at > now()';
    if ((await this.source.query<unknown[]>(sql, [sha256(code)])).length === 0) throw linkGone();
  }

  /** Resolves with the new operator's id. */
  async create(code: string, { email, name }: Omit<Operator, 'id'>, passwordHash: string): Promise<string> {
    const [made] = await this.source
      .query<{ id: string }[]>(
        `with used as (delete from operator_credential where hash = $1 and operator_id is null and expires_at > now() returning 1)
         insert into operator (id, email, name, password_hash, password_set_at) select $2, $3, $4, $5, $6 from used returning id`,
        [sha256(code), newId(), email, name, passwordHash, new Date()],
      )
      .catch((error: unknown) => {
        throw isUniqueViolation(error)
          ? new Refusal('conflict', 'email_taken', `${email} is an operator already.`)
          : error;
      });
    if (!made) throw linkGone();
    return made.id;
  }

  beginSignIn(id: string): Promise<string> {
    return this.issue(id, 'wms', SIGN_IN_MS);
  }

  async signedIn(secret: string): Promise<(Operator & { since: Date }) | undefined> {
    const sql = `select id, email, name, created_at as since from operator_credential join operator on id = operator_id
      where hash = $1 and expires_at > now()`;
    return (await this.source.query<(Operator & { since: Date })[]>(sql, [sha256(secret)]))[0];
  }

  async endSignIn(secret: string): Promise<void> {
    await this.source.query('delete from operator_credential where hash = $1 and operator_id is not null', [
      sha256(secret),
    ]);
  }

  async passwordOf(email: string): Promise<{ id: string; hash: string; setAt: Date } | undefined> {
    const sql = 'select id, password_hash as hash, password_set_at as "setAt" from operator where email = $1';
    return (await this.source.query<{ id: string; hash: string; setAt: Date }[]>(sql, [email]))[0];
  }

  /** Ends their sign-ins. False if the password is no longer `replaced`. */
  async replacePassword(id: string, replaced: string, hash: string): Promise<boolean> {
    const changed = await this.source.query<unknown[]>(
      `with changed as (update operator set password_hash = $3, password_set_at = $4 where id = $1 and password_hash = $2 returning id),
         ended as (delete from operator_credential where operator_id in (select id from changed))
       select from changed`,
      [id, replaced, hash, new Date()],
    );
    return changed.length > 0;
  }

  async allowsSignUp(): Promise<boolean> {
    return (await this.source.query<unknown[]>('select from installation where allows_sign_up')).length > 0;
  }

  async allowSignUp(isAllowed: boolean): Promise<void> {
    await this.source.query('update installation set allows_sign_up = $1', [isAllowed]);
  }

  private async issue(operatorId: string | null, prefix: string, lifeMs: number): Promise<string> {
    const secret = newSecret(prefix);
    await this.source.query(
      `with swept as (delete from operator_credential where expires_at < now())
       insert into operator_credential (hash, operator_id, expires_at) values ($1, $2, $3)`,
      [sha256(secret), operatorId, new Date(Date.now() + lifeMs)],
    );
    return secret;
  }
}
