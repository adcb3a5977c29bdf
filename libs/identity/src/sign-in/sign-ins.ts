import { Injectable } from '@nestjs/common';
import { Refusal } from '#libs/foundation';
import { currentTenant, refuseSuspended, type Tenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { Actor } from '../abilities.js';
import { beginSignIn, Credentials, findHolder, type Holder, useUp } from '../credentials.js';
import type { Member } from '../member.entity.js';
import { type Operator, Operators } from './operators.js';

/** The realm of the operators. Every other realm is a tenant's id. */
export const OPERATORS = 'operator';

/** A browser has one for each company that it is signed in to. None opens another, so no company can vouch for a person elsewhere. */
export interface SignIn {
  realm: string;
  secret: string;
}

/** Whose a link is, for its page to show before it is used. */
export interface Addressee {
  tenant: Tenant;
  member: Member;
}

export const signedOut = (): Refusal =>
  new Refusal('unauthenticated', 'signed_out', 'You are not signed in. Sign in again.');

export const addresseeOf = async (tx: TenantTx, member: Member): Promise<Addressee> => ({
  tenant: await currentTenant(tx),
  member,
});

@Injectable()
export class SignIns {
  constructor(
    private readonly db: TenantDb,
    private readonly credentials: Credentials,
    private readonly operators: Operators,
  ) {}

  async authenticate(signIn: SignIn): Promise<Actor> {
    return new Actor(signIn.realm, (await this.holderOf(signIn)).member);
  }

  async holderOf({ realm, secret }: SignIn): Promise<Holder> {
    if (realm === OPERATORS) throw signedOut();
    return this.db.run(realm, async (tx) => {
      const holder = await findHolder(tx, secret, ['sign_in']);
      if (!holder) throw signedOut();
      await refuseSuspended(tx);
      return holder;
    });
  }

  /** Those that still hold. */
  async describe(signIns: SignIn[]): Promise<{ operator: Operator | undefined; companies: Addressee[] }> {
    let operator: Operator | undefined;
    const companies: Addressee[] = [];
    for (const { realm, secret } of signIns) {
      if (realm === OPERATORS) operator = await this.operators.signedIn(secret);
      else
        await this.db.run(realm, async (tx) => {
          const holder = await findHolder(tx, secret, ['sign_in']);
          if (holder) companies.push(await addresseeOf(tx, holder.member));
        });
    }
    return { operator, companies };
  }

  byLink(code: string): Promise<SignIn> {
    return this.credentials.followSignInLink(code, async (tx, { id }, linksName) => ({
      realm: tx.tenantId,
      secret: await beginSignIn(tx, id, 'link', linksName),
    }));
  }

  async end({ realm, secret }: SignIn): Promise<void> {
    await (realm === OPERATORS ? this.operators.endSignIn(secret) : this.db.run(realm, (tx) => useUp(tx, secret)));
  }
}
