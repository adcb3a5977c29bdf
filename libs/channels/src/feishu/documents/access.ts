import { z } from 'zod';
import { isPassing, PlatformError, type Reader } from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import { dataOf } from '../api.js';
import { personKey } from '../messages.js';
import type { Drive, DriveType } from './drive.js';

const Sharing = dataOf({ permission_public: z.object({ link_share_entity: z.string().default('closed') }) });
const Grant = z.object({
  member_type: z.string(),
  member_id: z.string(),
  type: z.string().optional(),
  perm: z.string().optional(),
  member_role: z.string().optional(),
});
type Grant = z.infer<typeof Grant>;
const User = dataOf({ user: z.object({ department_ids: z.array(z.string()).default([]) }) });

export interface Guarded {
  /** For a wiki's page, its node. */
  token: string;
  type: Exclude<DriveType, 'folder'> | 'wiki';
  owner: string | undefined;
  /** Set where some readers see only a part, as in a Base with advanced permissions. */
  needsFullAccess: boolean;
}

/**
 * Feishu tells an app only what the app may read, so a person's right is worked out from the document's sharing.
 * What cannot be found out grants nothing.
 */
export class Access {
  /** Why a grant that might cover them could not be looked into. */
  private doubt: string | undefined;
  private readonly ids: string[];

  constructor(
    private readonly drive: Drive,
    private readonly reader: Reader,
  ) {
    const prefix = personKey('');
    this.ids = reader.keys.flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  }

  /** Throws a Refusal unless they may read it. Resolves with whether that is so only for some of the company. */
  async require({ token, type, owner, needsFullAccess }: Guarded): Promise<{ isRestricted: boolean }> {
    const request = { path: { token }, params: { type } };
    const sharing = await this.unlessClosed(() =>
      this.drive.call(Sharing, (client) => client.drive.v2.permissionPublic.get(request)),
    );
    const link = needsFullAccess ? 'closed' : (sharing?.permission_public.link_share_entity ?? 'closed');
    const isColleague = this.ids.length > 0 && !this.reader.isOutsider;
    if (link.startsWith('anyone_') || (link.includes('tenant_') && isColleague)) return { isRestricted: false };
    if (owner && this.ids.includes(owner)) return { isRestricted: true };

    for (const perm_type of type === 'wiki' ? (['container', 'single_page'] as const) : [undefined]) {
      const grants = this.drive.each('items', Grant, (client) =>
        client.drive.permissionMember.list({ path: { token }, params: { type, fields: 'type', perm_type } }),
      );
      if (await this.isAmong(grants, ({ perm }) => !needsFullAccess || perm === 'full_access'))
        return { isRestricted: true };
    }
    throw new Refusal(
      'forbidden',
      'reader_without_access',
      [
        needsFullAccess
          ? 'This Base has advanced permissions, so it is opened only for someone who may manage it.'
          : 'The person who asked may not read this, as far as Feishu tells, so it was not opened. They can ask its owner for access.',
        ...(this.doubt ? [`If they can open it themselves: ${this.doubt}`] : []),
      ].join(' '),
    );
  }

  private async isAmong(grants: AsyncIterable<Grant>, counts: (grant: Grant) => boolean): Promise<boolean> {
    const all = (await this.unlessClosed(() => Array.fromAsync(grants)))?.filter(counts) ?? [];
    if (all.some(({ member_id }) => this.ids.includes(member_id))) return true;
    for (const grant of all) if (await this.unlessClosed(() => this.isIn(grant))) return true;
    return false;
  }

  private async isIn({ member_type, member_id, type }: Grant): Promise<boolean> {
    const { drive, ids } = this;
    switch (member_type) {
      case 'openchat': {
        const members = drive.each('items', z.object({ member_id: z.string() }), (client, page_token) =>
          client.im.chatMembers.get({
            path: { chat_id: member_id },
            params: { member_id_type: 'open_id', page_size: 100, page_token },
          }),
        );
        for await (const member of members) if (ids.includes(member.member_id)) return true;
        return false;
      }
      case 'wikispaceid': {
        const members = drive.each('members', Grant, (client, page_token) =>
          client.wiki.spaceMember.list({ path: { space_id: member_id }, params: { page_size: 50, page_token } }),
        );
        return this.isAmong(
          members,
          (member) =>
            member.member_type !== member_type && (type !== 'wiki_space_editor' || member.member_role === 'admin'),
        );
      }
      case 'opendepartmentid':
        return this.isInDepartment(member_id);
      case 'groupid': {
        const params = { member_id: this.unionId, member_id_type: 'union_id', page_size: 1000 } as const;
        const groups = drive.each('group_list', z.string(), (client, page_token) =>
          client.contact.group.memberBelong({ params: { ...params, page_token } }),
        );
        return (await Array.fromAsync(groups)).includes(member_id);
      }
      default:
        return false;
    }
  }

  private async isInDepartment(wanted: string): Promise<boolean> {
    const department_id_type = 'open_department_id';
    const { user } = await this.drive.call(User, (client) =>
      client.contact.user.get({
        path: { user_id: this.unionId },
        params: { user_id_type: 'union_id', department_id_type },
      }),
    );
    if (user.department_ids.includes(wanted)) return true;
    for (const department_id of user.department_ids) {
      const parents = this.drive.each(
        'items',
        z.object({ open_department_id: z.string().optional() }),
        (client, page_token) =>
          client.contact.department.parent({
            params: { department_id, department_id_type, page_size: 50, page_token },
          }),
      );
      for await (const { open_department_id } of parents) if (open_department_id === wanted) return true;
    }
    return false;
  }

  /** They have an `open_id` in each app, and which is this app's is not known here. */
  private get unionId(): string {
    return this.ids.find((id) => id.startsWith('on_')) ?? 'unknown';
  }

  private async unlessClosed<Value>(ask: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await ask();
    } catch (error) {
      if (isPassing(error) || !(error instanceof PlatformError || error instanceof Refusal)) throw error;
      const lacksScope = error instanceof PlatformError && error.trouble === 'scope';
      if (lacksScope) this.doubt = error.message;
      this.doubt ??=
        "the bot cannot see all who have access. Its owner can add them by name, and let the app see the document's collaborators.";
      return undefined;
    }
  }
}
