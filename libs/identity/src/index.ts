import { ChatIdentities1798200011000 } from './migrations/chat-identities.js';
import { Members1798200002000 } from './migrations/members.js';

export const identityMigrations = [Members1798200002000, ChatIdentities1798200011000];

export { type Action, Actor, type SubjectName } from './abilities.js';
export {
  type ChatIdentity,
  findChatIdentity,
  noteDeparture,
  notePerson,
  type Person,
  postponeLookUp,
} from './chat-identities.js';
export type { Credential } from './credential.entity.js';
export { Credentials } from './credentials.js';
export { IdentityModule } from './identity.module.js';
export { type Member, MemberStatus, Role } from './member.entity.js';
export { addFirstOwner, eraseName, type Invitation, memberById, Members, requireMembers } from './members.js';
