import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { record } from '#libs/audit';
import { Mailer, PublicUrl, Refusal } from '#libs/foundation';
import { TenantDb, type TenantTx, Tickets } from '#libs/tenancy';
import { Credential } from '../credential.entity.js';
import { beginSignIn, Credentials, linkGone, SELF_MADE } from '../credentials.js';
import { resetLetter } from '../letters.js';
import type { Member } from '../member.entity.js';
import { Attempts, networkOf } from './attempts.js';
import { Operators } from './operators.js';
import { hashPassword, isPasswordOf } from './password-hash.js';
import { issueReset, openReset } from './reset-tickets.js';
import { OPERATORS, signedOut, type SignIn, SignIns } from './sign-ins.js';

/** Each costs a hash. The oldest memberships count, so nobody can crowd them out with new ones. */
const MOST_COMPANIES = 20;
/** So soon after signing in, a password can be set without the old one. */
const FRESH_MS = 15 * 60_000;

/** One address's password in one realm. */
interface Lock {
  realm: string;
  holderId: string;
  hash: string;
  setAt: Date;
}

/** Ends the member's sign-ins, and the links that would begin one. */
export async function storePassword(
  tx: TenantTx,
  { id, email }: Pick<Member, 'id' | 'email'>,
  hash: string,
): Promise<void> {
  if (email === null)
    throw new Refusal(
      'conflict',
      'no_email',
      'A password goes with an e-mail address, and you have none here. Ask an admin for an invitation.',
    );
  await tx.rows(`delete from credential where member_id = $1 and kind in ('password', 'sign_in', 'sign_in_link')`, [
    id,
  ]);
  await tx.manager.insert(Credential, {
    id: newId(),
    memberId: id,
    kind: 'password',
    name: email,
    hash,
    createdAt: new Date(),
  });
  await record(tx, { action: 'password_set', actorId: id, memberId: id });
}

/**
 * Nobody has proved an address by being invited under it, so each company keeps a password of its own for it.
 * One that is the same in several opens them all.
 */
@Injectable()
export class Passwords {
  constructor(
    private readonly db: TenantDb,
    private readonly credentials: Credentials,
    private readonly signIns: SignIns,
    private readonly operators: Operators,
    private readonly attempts: Attempts,
    private readonly tickets: Tickets,
    private readonly mailer: Mailer,
    private readonly url: PublicUrl,
  ) {}

  async signIn(email: string, password: string, address: string): Promise<SignIn[]> {
    const locks = await this.openedBy(email, password, address);
    if (locks.length === 0)
      throw new Refusal('unauthenticated', 'wrong_password', 'The e-mail address or the password is wrong.');
    return Promise.all(locks.map((lock) => this.enter(lock)));
  }

  async acceptInvitation(code: string, name: string, password: string): Promise<SignIn> {
    await this.credentials.readInvitation(code, () => Promise.resolve(true));
    const hash = await hashPassword(password);
    return this.credentials.acceptInvitation(code, name, async (tx, member) => {
      await storePassword(tx, member, hash);
      return { realm: tx.tenantId, secret: await beginSignIn(tx, member.id, 'invitation') };
    });
  }

  /** With `current`, wherever that is the password. Resolves with the sign-ins that take the place of those it ends. */
  async change(signIn: SignIn, current: string | undefined, password: string, address: string): Promise<SignIn[]> {
    const { id, email, since, isSelfMade } = await this.holderOf(signIn);
    const isOwn = ({ realm }: Lock): boolean => realm === signIn.realm;
    if (current !== undefined && email !== null) {
      const locks = await this.openedBy(email, current, address);
      if (!locks.some(isOwn)) throw new Refusal('invalid', 'wrong_password', 'current: this is not your password.');
      return this.replace(email, locks, password);
    }
    const own = email === null ? [] : (await this.locksOf(email)).filter(isOwn);
    // Any token or old sign-in can make itself a new sign-in, which therefore proves nothing.
    if (Date.now() - since.getTime() > FRESH_MS || (isSelfMade && own.length > 0))
      throw new Refusal(
        'invalid',
        'sign_in_too_old',
        'current: give your password, or sign in again and set the new one within 15 minutes.',
      );
    if (signIn.realm === OPERATORS && email) return this.replace(email, own, password);
    const hash = await hashPassword(password);
    await this.db.run(signIn.realm, (tx) => storePassword(tx, { id, email }, hash));
    return [await this.enter({ realm: signIn.realm, holderId: id })];
  }

  /** Neither its answer nor its time tells whether the address is known. */
  async askForReset(email: string, address: string): Promise<void> {
    if (!this.mailer.isSetUp)
      throw new Refusal('conflict', 'no_mail', 'This installation sends no mail. Ask its operator.');
    await this.attempts.count('resetsFromAddress', networkOf(address));
    await this.attempts.count('resetMails', email);
    const letter = resetLetter(email, this.url.withCode('reset', issueReset(this.tickets, email)));
    void this.locksOf(email).then(
      (locks) => locks.length > 0 && this.mailer.send(letter),
      () => false,
    );
  }

  async reset(code: string, password: string): Promise<SignIn[]> {
    const ticket = openReset(this.tickets, code);
    const locks = ticket ? (await this.locksOf(ticket.email)).filter(({ setAt }) => setAt < ticket.issuedAt) : [];
    const signIns = ticket ? await this.replace(ticket.email, locks, password) : [];
    if (signIns.length === 0) throw linkGone();
    return signIns;
  }

  private async holderOf(
    signIn: SignIn,
  ): Promise<Pick<Member, 'id' | 'email'> & { since: Date; isSelfMade?: boolean }> {
    if (signIn.realm === OPERATORS)
      return (await this.operators.signedIn(signIn.secret)) ?? Promise.reject(signedOut());
    const { member, since, name } = await this.signIns.holderOf(signIn);
    return { id: member.id, email: member.email, since, isSelfMade: name === SELF_MADE };
  }

  private async locksOf(email: string): Promise<Lock[]> {
    const operator = await this.operators.passwordOf(email);
    const locks: Lock[] = operator ? [{ ...operator, realm: OPERATORS, holderId: operator.id }] : [];
    for (const realm of await this.db.lookUp('tenants_with_password', email, MOST_COMPANIES)) {
      const found = await this.db.run(realm, (tx) =>
        tx.manager.findOneBy(Credential, { kind: 'password', name: email }),
      );
      if (found) locks.push({ realm, holderId: found.memberId, hash: found.hash, setAt: found.createdAt });
    }
    return locks;
  }

  private async openedBy(email: string, password: string, address: string): Promise<Lock[]> {
    const takeBack = await this.attempts.countGuess(email, address);
    const locks = await this.locksOf(email);
    // An unknown address takes as long as a known one.
    if (locks.length === 0) await hashPassword(password);
    const fits = await Promise.all(locks.map(({ hash }) => isPasswordOf(hash, password)));
    // Anyone can have a password under this address in a company of their own, and must not guess at the others for free.
    if (fits.length > 0 && fits.every(Boolean)) await takeBack();
    return locks.filter((_, index) => fits[index]);
  }

  private async replace(email: string, locks: Lock[], password: string): Promise<SignIn[]> {
    const signIns: SignIn[] = [];
    for (const lock of locks) {
      const hash = await hashPassword(password);
      const isReplaced = await (lock.realm === OPERATORS
        ? this.operators.replacePassword(lock.holderId, lock.hash, hash)
        : this.db.run(lock.realm, async (tx) => {
            const { affected } = await tx.manager.delete(Credential, { hash: lock.hash });
            if (affected) await storePassword(tx, { id: lock.holderId, email }, hash);
            return Boolean(affected);
          }));
      if (isReplaced) signIns.push(await this.enter(lock));
    }
    return signIns;
  }

  private async enter({ realm, holderId }: Pick<Lock, 'realm' | 'holderId'>): Promise<SignIn> {
    const secret = await (realm === OPERATORS
      ? this.operators.beginSignIn(holderId)
      : this.db.run(realm, (tx) => beginSignIn(tx, holderId, 'password')));
    return { realm, secret };
  }
}
