/** The `maintainer` maintains the bot in question, and the `other maintainer` does not. The bot does not list the guest. */
export const MEMBERS = ['owner', 'admin', 'maintainer', 'other maintainer', 'billing', 'auditor', 'member', 'guest'];
export const CALLERS = [...MEMBERS, 'operator', 'nobody'];

const OPERATOR = ['operator'];
const OWNER = ['owner'];
const ADMINS = ['owner', 'admin'];
export const IN_CHARGE = [...ADMINS, 'maintainer'];
const MAINTAINERS = [...IN_CHARGE, 'other maintainer'];
/** While the bot is open to all. Once it is not, only those in charge. */
export const USERS = [...MAINTAINERS, 'billing', 'auditor', 'member'];
/** The same, but the auditor stays. */
export const VIEWERS = [...USERS];

/**
 * Who may call each route, on a colleague's turn in a group, the bot's own memory, and a change to a protected file.
 * It is written by hand from docs/rights.md. A token makes no difference to what is `public`, and opens nothing of the `console`.
 */
export const RIGHTS: Record<string, string[] | 'public' | 'console'> = {
  'GET /healthz': 'public',
  'GET /readyz': 'public',
  'GET /invite/{code}': 'public',
  'POST /invitations/accept': 'public',
  'POST /sign-in-links/accept': 'public',
  'POST /webhooks/{id}': 'public',
  'GET /session/single-sign-on/callback': 'public',

  'GET /session': 'console',
  'DELETE /session': 'console',
  'POST /session/password': 'console',
  'PUT /session/password': 'console',
  'POST /session/reset-request': 'console',
  'POST /session/reset': 'console',
  'POST /session/addressee': 'console',
  'POST /session/link': 'console',
  'POST /session/invitation': 'console',
  'POST /session/first-start': 'console',
  'POST /session/sign-up': 'console',
  'POST /session/single-sign-on': 'console',

  'GET /operator/tenants': OPERATOR,
  'POST /operator/tenants': OPERATOR,
  'PATCH /operator/tenants/{id}': OPERATOR,
  'POST /operator/tenants/{id}/invitation': OPERATOR,
  'POST /operator/tenants/{id}/deletion': OPERATOR,
  'GET /operator/deletions': OPERATOR,
  'GET /operator/operators': OPERATOR,
  'DELETE /operator/operators/{id}': OPERATOR,
  'POST /operator/links': OPERATOR,
  'PATCH /operator/settings': OPERATOR,

  'GET /me': MEMBERS,
  'POST /me/sign-in-links': MEMBERS,
  'POST /me/chat-identities': MEMBERS,
  'GET /me/memory': MEMBERS,
  'DELETE /me/memory/{id}': MEMBERS,
  'POST /me/memory/{id}/erase': MEMBERS,
  'GET /tokens': MEMBERS,
  'POST /tokens': MEMBERS,
  'DELETE /tokens/{id}': MEMBERS,

  // Each sees only their own part of these.
  'GET /overview': MEMBERS,
  'GET /audit-trail': MEMBERS,
  'GET /members': MEMBERS,
  'GET /bots': MEMBERS,
  'GET /workspaces': MEMBERS,
  'GET /conversations': MEMBERS,
  'GET /approvals': MEMBERS,

  'GET /runtimes': MEMBERS,
  'GET /company': MEMBERS,
  'PATCH /company': ADMINS,
  'GET /company/retention': MEMBERS,
  'PATCH /company/retention': ADMINS,
  'POST /company/export': OWNER,
  'GET /company/deletion': MEMBERS,
  'POST /company/deletion': OWNER,
  'DELETE /company/deletion': OWNER,
  'GET /audit-trail/verification': [...ADMINS, 'auditor'],
  'GET /audit-trail/export': [...ADMINS, 'auditor'],
  'GET /company/single-sign-on': [...ADMINS, 'auditor'],
  'PUT /company/single-sign-on': OWNER,
  'DELETE /company/single-sign-on': OWNER,
  'GET /usage': [...ADMINS, 'billing', 'auditor'],

  'POST /members': ADMINS,
  'POST /members/import': ADMINS,
  'PATCH /members/{id}': ADMINS,
  'DELETE /members/{id}': ADMINS,
  'POST /members/{id}/invitation': ADMINS,
  'POST /members/{id}/erase': ADMINS,
  'GET /erasures/{id}': ADMINS,

  'GET /providers': [...MAINTAINERS, 'billing', 'auditor'],
  'GET /providers/presets': [...MAINTAINERS, 'billing', 'auditor'],
  'POST /providers': ADMINS,
  'POST /providers/test': ADMINS,
  'PATCH /providers/{provider}': ADMINS,

  'POST /bots': ADMINS,
  'GET /bots/{bot}': VIEWERS,
  'GET /bots/{bot}/revisions': VIEWERS,
  'PATCH /bots/{bot}': IN_CHARGE,
  'POST /bots/{bot}/rollback': IN_CHARGE,

  'GET /bots/{bot}/messages': USERS,
  'POST /bots/{bot}/messages': USERS,
  'POST /bots/{bot}/messages/with-files': USERS,
  'GET /bots/{bot}/search': USERS,
  'GET /bots/{bot}/sessions': USERS,
  'GET /messages/{id}': USERS,
  'GET /conversations/{id}': USERS,
  'GET /conversations/{id}/messages': USERS,
  'GET /conversations/{id}/sessions': USERS,
  'GET /conversations/{id}/turns': USERS,
  'GET /conversations/{id}/attachments/{attachment}': USERS,

  'GET /turns/{id}': USERS,
  'GET /turns/{id}/record': USERS,
  'GET /turns/{id}/view': USERS,
  'GET /turns/{id}/memory': USERS,
  'GET /turns/{id}/events': USERS,
  'GET /turns/{id}/stream': USERS,
  'GET /turns/{id}/files/{path}': USERS,
  'GET /turns/{id}/diff': USERS,
  'GET /turns/{id}/feedback': USERS,
  'PUT /turns/{id}/feedback': USERS,
  'POST /turns/{id}/stop': USERS,
  'POST /turns/{id}/undo': IN_CHARGE,
  'GET /approvals/{id}': IN_CHARGE,
  'POST /approvals/{id}': IN_CHARGE,

  'POST /workspaces': ADMINS,
  'GET /workspaces/{workspace}/folder': USERS,
  'GET /workspaces/{workspace}/commits': USERS,
  'GET /workspaces/{workspace}/commits/{commit}': USERS,
  'GET /workspaces/{workspace}/files': USERS,
  'GET /workspaces/{workspace}/files/{path}': USERS,
  'PUT /workspaces/{workspace}/files/{path}': IN_CHARGE,
  'DELETE /workspaces/{workspace}/files/{path}': IN_CHARGE,
  'GET /workspaces/{workspace}/holds': USERS,
  'GET /workspaces/{workspace}/holds/{id}/diff': IN_CHARGE,
  'GET /workspaces/{workspace}/holds/{id}/files/{path}': IN_CHARGE,
  'POST /workspaces/{workspace}/holds/{id}/release': IN_CHARGE,
  'DELETE /workspaces/{workspace}/holds/{id}': IN_CHARGE,

  'GET /bots/{bot}/memory': USERS,
  'GET /bots/{bot}/memory/{id}/changes': USERS,
  'POST /bots/{bot}/memory': IN_CHARGE,
  'PATCH /bots/{bot}/memory/{id}': IN_CHARGE,
  'DELETE /bots/{bot}/memory/{id}': IN_CHARGE,
  'POST /bots/{bot}/memory/{id}/revert': IN_CHARGE,
  'POST /bots/{bot}/memory/{id}/erase': IN_CHARGE,

  'GET /bots/{bot}/channel-guides': ADMINS,
  'POST /bots/{bot}/feishu-registrations': ADMINS,
  'POST /bots/{bot}/feishu-registrations/finish': ADMINS,
  'GET /bots/{bot}/channels': ADMINS,
  'POST /bots/{bot}/channels': ADMINS,
  'GET /bots/{bot}/channels/{id}': ADMINS,
  'PATCH /bots/{bot}/channels/{id}': ADMINS,
  'DELETE /bots/{bot}/channels/{id}': ADMINS,
  'POST /bots/{bot}/channels/{id}/check': ADMINS,
  'GET /bots/{bot}/channels/{id}/traffic': ADMINS,
  'GET /bots/{bot}/rooms': ADMINS,
  'PATCH /bots/{bot}/rooms/{id}': ADMINS,
  'GET /bots/{bot}/rooms/{id}/messages': ADMINS,
  'PUT /bots/{bot}/rooms/{id}/sharing': IN_CHARGE,
  'GET /failed-deliveries': ADMINS,
  'GET /bots/{bot}/deliveries': ADMINS,
  'POST /bots/{bot}/deliveries/{id}/retry': ADMINS,
};
