import { type Answer, type App, type Chat, type Person, randomId } from './platform.js';

export const DRIVE_ORIGIN = 'https://example-firm.feishu.cn';

export type Grantee = Person | Chat | { department: string } | { userGroup: string };

export interface Doc {
  type: 'docx' | 'sheet' | 'bitable' | 'file' | 'folder' | 'mindnote' | 'space';
  title: string;
  text?: string;
  bytes?: Buffer;
  sheets?: { title: string; rows: unknown[][]; hidden?: boolean }[];
  tables?: { name: string; fields: Record<string, number>; records: object[] }[];
  isAdvanced?: boolean;
  owner?: Person;
  /** For a wiki, its members. */
  readers?: Grantee[];
  isOpenToCompany?: boolean;
  /** The apps that it, and all below it, is shared with. */
  apps?: App[];
  parent?: Item;
}

export interface Item extends Doc {
  token: string;
  /** In a wiki. */
  node?: string;
  url: string;
  edited: number;
}

type Query = Record<string, string>;
export type DriveRoute = [
  method: string,
  path: RegExp,
  scope: string,
  (app: App, ids: string[], query: Query, body) => Answer,
];

const ok = (data: object): Answer => ({ body: { code: 0, msg: 'success', data } });
const refused = (code: number, status = 400): Answer => ({ status, body: { code, msg: 'refused' } });
const WORDS = { sheet: 'sheets', bitable: 'base', folder: 'drive/folder', space: 'wiki/space', mindnote: 'mindnotes' };

function page(
  all: unknown[],
  { page_size = '20', page_token = '0' }: Query,
  most: number,
  field = 'items',
  next = 'page_token',
) {
  if (Number(page_size) > most) return refused(99992402);
  const end = Number(page_token) + Number(page_size);
  return ok({
    [field]: all.slice(Number(page_token), end),
    has_more: end < all.length,
    ...(end < all.length && { [next]: String(end) }),
  });
}

/** Feishu's docs, wikis, sheets, Bases and files, with their sharing and the directory that it refers to. */
export class FeishuDrive {
  readonly items = new Set<Item>();
  readonly chatMembers = new Map<Chat, Person[]>();
  /** A person's department, and then those above it. */
  readonly departments = new Map<Person, string[]>();
  readonly userGroups = new Map<Person, string[]>();
  /** The tokens whose content has been fetched. */
  readonly reads: string[] = [];

  constructor(private readonly openId: (app: App, person: Person) => string) {}

  add(doc: Doc): Item {
    const token = doc.type === 'space' ? String(7e15 + this.items.size) : randomId('tok');
    const node = doc.parent && (doc.parent.type === 'space' || doc.parent.node) ? randomId('wik') : undefined;
    const url = node ? `${DRIVE_ORIGIN}/wiki/${node}` : `${DRIVE_ORIGIN}/${WORDS[doc.type] ?? doc.type}/${token}`;
    const item = { ...doc, token, node, url, edited: 1 };
    this.items.add(item);
    return item;
  }

  edit(item: Item, changes: Partial<Doc>) {
    Object.assign(item, changes, { edited: item.edited + 1 });
  }

  readonly routes: DriveRoute[] = [
    [
      'POST',
      /^drive\/v1\/metas\/batch_query$/,
      'drive:drive:readonly',
      (app, _ids, _query, { request_docs: [{ doc_token, doc_type }] }) => {
        const item = this.visible(app, doc_token);
        if (item?.type !== doc_type) return ok({ metas: [], failed_list: [{ token: doc_token, code: 970003 }] });
        return ok({
          metas: [
            {
              doc_token,
              doc_type,
              title: item.title,
              owner_id: this.ownerOf(app, item),
              latest_modify_time: String(item.edited),
            },
          ],
        });
      },
    ],
    [
      'GET',
      /^drive\/v1\/files$/,
      'drive:drive:readonly',
      (app, _ids, query) =>
        this.with(app, query.folder_token, 1061004, (folder) => {
          const files = this.below(folder).map(({ token, title, type, url, edited }) => ({
            token,
            name: title,
            type,
            url,
            modified_time: String(edited),
          }));
          return page(files, query, 200, 'files', 'next_page_token');
        }),
    ],
    [
      'GET',
      /^drive\/v1\/files\/(\w+)\/download$/,
      'drive:drive:readonly',
      (app, [token]) => this.content(app, token, 1061004, ({ bytes }) => ({ body: bytes })),
    ],
    [
      'GET',
      /^drive\/v2\/permissions\/(\w+)\/public$/,
      'docs:permission.setting:read',
      (app, [token]) =>
        this.with(app, token, 1063002, ({ isOpenToCompany }) =>
          ok({ permission_public: { link_share_entity: isOpenToCompany ? 'tenant_readable' : 'closed' } }),
        ),
    ],
    [
      'GET',
      /^drive\/v1\/permissions\/(\w+)\/members$/,
      'docs:permission.member:retrieve',
      (app, [token], { perm_type }) =>
        this.with(app, token, 1063002, (item) => {
          // A page with readers of its own is closed to the wiki's other members.
          const space = {
            member_type: 'wikispaceid',
            member_id: this.topOf(item).token,
            type: 'wiki_space_member',
            perm: 'view',
          };
          const grants = item.node && !item.readers ? [space] : this.grantsOf(app, item);
          return ok({ items: perm_type === 'single_page' ? [] : grants });
        }),
    ],
    [
      'GET',
      /^docx\/v1\/documents\/(\w+)\/raw_content$/,
      'docx:document:readonly',
      (app, [token]) => this.content(app, token, 1770032, ({ title, text }) => ok({ content: `${title}\n${text}\n` })),
    ],
    [
      'GET',
      /^wiki\/v2\/spaces\/get_node$/,
      'wiki:wiki:readonly',
      (app, _ids, { token }) => this.with(app, token, 131006, (item) => ok({ node: this.nodeOf(app, item) })),
    ],
    [
      'GET',
      /^wiki\/v2\/spaces\/(\d+)$/,
      'wiki:wiki:readonly',
      (app, [id]) => this.with(app, id, 131006, ({ title }) => ok({ space: { name: title } })),
    ],
    [
      'GET',
      /^wiki\/v2\/spaces\/(\d+)\/nodes$/,
      'wiki:wiki:readonly',
      (app, [id], query) =>
        this.with(app, query.parent_node_token ?? id, 131006, (parent) =>
          page(
            this.below(parent).map((item) => this.nodeOf(app, item)),
            query,
            50,
          ),
        ),
    ],
    [
      'GET',
      /^wiki\/v2\/spaces\/(\d+)\/members$/,
      'wiki:wiki:readonly',
      (app, [id], query) =>
        this.with(app, id, 131006, (space) => page(this.grantsOf(app, space), query, 50, 'members')),
    ],
    [
      'GET',
      /^sheets\/v3\/spreadsheets\/(\w+)\/sheets\/query$/,
      'sheets:spreadsheet:readonly',
      (app, [token]) =>
        this.with(app, token, 1310213, ({ sheets = [] }) =>
          ok({
            sheets: sheets.map(({ title, rows, hidden }, index) => ({
              sheet_id: `s${index}`,
              title,
              hidden,
              grid_properties: { row_count: rows.length + 20, column_count: 28 },
            })),
          }),
        ),
    ],
    [
      'GET',
      /^sheets\/v2\/spreadsheets\/(\w+)\/values\/s(\d+)!A(\d+)%3AAB(\d+)$/,
      'sheets:spreadsheet:readonly',
      (app, [token, index, first, last]) =>
        this.content(app, token, 91403, ({ sheets = [] }) => {
          const cell = (row: number, column: number) =>
            sheets[Number(index)].rows[Number(first) - 1 + row]?.[column] ?? null;
          const values = Array.from({ length: Number(last) - Number(first) + 1 }, (_, row) =>
            Array.from({ length: 28 }, (_, column) => cell(row, column)),
          );
          return ok({ valueRange: { values } });
        }),
    ],
    [
      'GET',
      /^bitable\/v1\/apps\/(\w+)$/,
      'bitable:app:readonly',
      (app, [token]) =>
        this.with(app, token, 91403, ({ isAdvanced = false }) =>
          ok({ app: { is_advanced: isAdvanced, time_zone: 'Asia/Shanghai' } }),
        ),
    ],
    [
      'GET',
      /^bitable\/v1\/apps\/(\w+)\/tables$/,
      'bitable:app:readonly',
      (app, [token], query) =>
        this.with(app, token, 91403, ({ tables = [] }) =>
          page(
            tables.map(({ name }, index) => ({ table_id: `tbl${index}`, name })),
            query,
            100,
          ),
        ),
    ],
    [
      'GET',
      /^bitable\/v1\/apps\/(\w+)\/tables\/tbl(\d+)\/fields$/,
      'bitable:app:readonly',
      (app, [token, index], query) =>
        this.with(app, token, 91403, ({ tables = [] }) =>
          page(
            Object.entries(tables[Number(index)].fields).map(([field_name, type]) => ({ field_name, type })),
            query,
            100,
          ),
        ),
    ],
    [
      'POST',
      /^bitable\/v1\/apps\/(\w+)\/tables\/tbl(\d+)\/records\/search$/,
      'bitable:app:readonly',
      (app, [token, index], query) =>
        this.content(app, token, 91403, ({ tables = [] }) =>
          page(
            tables[Number(index)].records.map((fields) => ({ fields })),
            query,
            500,
          ),
        ),
    ],
    [
      'GET',
      /^im\/v1\/chats\/(\w+)\/members$/,
      'im:chat.members:read',
      (app, [id], query) => {
        const [, people] = [...this.chatMembers].find(([chat]) => chat.id === id && chat.apps.includes(app)) ?? [];
        return people
          ? page(
              people.map((person) => ({ member_id: this.openId(app, person) })),
              query,
              100,
            )
          : refused(232011);
      },
    ],
    [
      'GET',
      /^contact\/v3\/users\/(on_\w+)$/,
      'contact:user.department:readonly',
      (_app, [id]) => ok({ user: { department_ids: listOf(this.departments, id).slice(0, 1) } }),
    ],
    [
      'GET',
      /^contact\/v3\/departments\/parent$/,
      'contact:department.organize:readonly',
      (_app, _ids, query) => {
        const above = [...this.departments.values()].find(([own]) => own === query.department_id)?.slice(1) ?? [];
        return page(
          above.map((open_department_id) => ({ open_department_id })),
          query,
          50,
        );
      },
    ],
    [
      'GET',
      /^contact\/v3\/group\/member_belong$/,
      'contact:group:readonly',
      (_app, _ids, query) => page(listOf(this.userGroups, query.member_id), query, 1000, 'group_list'),
    ],
  ];

  private visible(app: App, token: string) {
    const item = [...this.items].find((each) => each.token === token || each.node === token);
    for (let above = item; above; above = above.parent) if (above.apps?.includes(app)) return item;
    return undefined;
  }

  private with(app: App, token: string, code: number, answer: (item: Item) => Answer) {
    const item = this.visible(app, token);
    return item ? answer(item) : refused(code, 403);
  }

  private content(app: App, token: string, code: number, answer: (item: Item) => Answer) {
    this.reads.push(token);
    return this.with(app, token, code, answer);
  }

  private below(parent: Item) {
    return [...this.items].filter((item) => item.parent === parent);
  }

  private topOf(item: Item): Item {
    return item.parent ? this.topOf(item.parent) : item;
  }

  private ownerOf(app: App, { owner }: Item) {
    return owner ? this.openId(app, owner) : 'ou_someone';
  }

  private nodeOf(app: App, item: Item) {
    return {
      space_id: this.topOf(item).token,
      node_token: item.node,
      obj_token: item.token,
      obj_type: item.type,
      node_type: 'origin',
      title: item.title,
      has_child: this.below(item).length > 0,
      obj_edit_time: String(item.edited),
      owner: this.ownerOf(app, item),
    };
  }

  private grantsOf(app: App, { readers = [] }: Item) {
    const idOf = (who: Grantee) => {
      if ('department' in who) return ['opendepartmentid', who.department];
      if ('userGroup' in who) return ['groupid', who.userGroup];
      return 'messages' in who ? ['openchat', who.id] : ['openid', this.openId(app, who)];
    };
    return readers
      .map(idOf)
      .map(([member_type, member_id]) => ({ member_type, member_id, perm: 'view', member_role: 'member' }));
  }
}

const listOf = (lists: Map<Person, string[]>, id: string) => [...lists].find(([person]) => person.id === id)?.[1] ?? [];
