import { MemberTimeZones1798900001000 } from './migrations/time-zones.js';
import { ChatIdentities1798200011000 } from './migrations/chat-identities.js';
import { Members1798200002000 } from './migrations/members.js';
import { SignIn1798500002000 } from './migrations/sign-in.js';

export const identityMigrations = [
  Members1798200002000,
  ChatIdentities1798200011000,
  SignIn1798500002000,
  MemberTimeZones1798900001000,
];

export { type Action, Actor, type SubjectName } from './abilities.js';
export {
  type ChatIdentity,
  findChatIdentity,
  noteDeparture,
  notePerson,
  type Person,
  postponeLookUp,
  readerOf,
} from './chat-identities.js';
export type { Credential } from './credential.entity.js';
export { Credentials, issueCredential, SELF_MADE, SIGN_IN_MS } from './credentials.js';
export { IdentityModule } from './identity.module.js';
export { addFirstOwner, type ImportedRow, type Invitation, Invitations, type SentInvitation } from './invitations.js';
export { issueLinkCode, redeemLinkCode } from './link-codes.js';
export { readMemberSheet, RowProblem, SheetEncoding } from './member-sheet.js';
export { type Member, MemberStatus, Role } from './member.entity.js';
export { eraseName, memberById, Members, requireJoined, requireMembers } from './members.js';
export { Attempts, networkOf } from './sign-in/attempts.js';
export { Founding } from './sign-in/founding.js';
export { type Operator, Operators } from './sign-in/operators.js';
export { NewPassword } from './sign-in/password-hash.js';
export { Passwords } from './sign-in/passwords.js';
export { issueReset } from './sign-in/reset-tickets.js';
export { addresseeOf, OPERATORS, signedOut, type SignIn, SignIns } from './sign-in/sign-ins.js';
export { hasSingleSignOn, JOURNEY_MS, SINGLE_SIGN_ON_CALLBACK, SingleSignOn } from './sign-in/single-sign-on.js';
export { chooseTimeZone, noteTimeZone, timeZoneOf } from './time-zones.js';
