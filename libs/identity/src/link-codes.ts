import { randomInt } from 'node:crypto';
import { record } from '#libs/audit';
import { Refusal } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Actor } from './abilities.js';
import { Credential } from './credential.entity.js';
import { findHolder, issueCredential } from './credentials.js';
import { Member } from './member.entity.js';
import { lockMembers, memberById, requireJoined } from './members.js';

/** Without the letters and digits that look alike. */
const ALPHABET = 'ABCDEFGHJKMNPQRSTVWXYZ23456789';

/** It is typed by hand, so it is short, and only unique within its company. */
const secretOf = ({ tenantId }: TenantTx, code: string): string =>
  `${tenantId} ${code
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^A-Z0-9]/g, '')}`;

/** For someone who is known only from a chat platform. It takes the place of their earlier one. */
export async function issueLinkCode(tx: TenantTx, memberId: string): Promise<string> {
  const half = (): string => Array.from({ length: 5 }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');
  const code = `${half()}-${half()}`;
  await tx.manager.delete(Credential, { memberId, kind: 'link_code' });
  await issueCredential(tx, memberId, 'link_code', 'Code', secretOf(tx, code));
  return code;
}

/** Gives the actor the chat identities of the code's member, which ends that member. Resolves with their id. */
export async function redeemLinkCode(tx: TenantTx, actor: Actor, code: string): Promise<string> {
  await lockMembers(tx);
  const [holder, account] = await Promise.all([
    findHolder(tx, secretOf(tx, code), ['link_code']),
    memberById(tx, actor.member.id),
  ]);
  requireJoined(account);
  if (!holder)
    throw new Refusal(
      'invalid',
      'code_not_found',
      'code: it is wrong, used or older than 10 minutes. Ask the bot for a new one.',
    );
  const chatter = holder.member;
  if (chatter.id === account.id)
    throw new Refusal(
      'invalid',
      'already_linked',
      'code: you are signed in as that chat identity. Sign in to the account that it is to join.',
    );
  const isOrdinary = chatter.role === 'member' || chatter.role === 'guest';
  if (chatter.readsDirectChats || (!isOrdinary && chatter.role !== account.role))
    throw new Refusal(
      'conflict',
      'rights_differ',
      `code: that chat identity has rights that your account lacks. Ask an admin to make it an ordinary member first.`,
    );

  await tx.manager.delete(Credential, { memberId: chatter.id });
  await tx.manager.update(Member, chatter.id, { status: 'removed' });
  await Promise.all([
    tx.rows('update member set merged_into = $2 where $1 in (id, merged_into)', [chatter.id, account.id]),
    tx.rows('update chat_identity set member_id = $2 where member_id = $1', [chatter.id, account.id]),
    record(tx, { action: 'chat_linked', actorId: account.id, memberId: chatter.id }),
  ]);
  return chatter.id;
}
