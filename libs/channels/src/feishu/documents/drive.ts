import type * as lark from '@larksuiteoapi/node-sdk';
import { z } from 'zod';
import { patiently, PlatformError } from '#libs/conversations';
import { Refusal } from '#libs/foundation';
import { PlatformId } from '../../wire.js';
import { dataOf, type FeishuApi } from '../api.js';

/** Each of Feishu's products has codes of its own for "gone" and "not yours". */
const CLOSED =
  /^feishu:(http_40[34]|177000[23]|1770032|13100[56]|106100[347]|1063002|131021[34]|1310249|9140[23]|1254040|1254302)$/;
const MOST_PAGES = 500;

export const WikiNode = z.object({
  space_id: PlatformId,
  node_token: PlatformId,
  obj_token: PlatformId,
  obj_type: z.string(),
  node_type: z.string().default('origin'),
  title: z.string().default(''),
  has_child: z.boolean().default(false),
  obj_edit_time: z.string().default(''),
  owner: z.string().optional(),
});
export type WikiNode = z.infer<typeof WikiNode>;

const Meta = z.object({ title: z.string(), owner_id: z.string(), latest_modify_time: z.string() });
const Turning = z.object({
  has_more: z.boolean().default(false),
  page_token: z.string().nullish(),
  next_page_token: z.string().nullish(),
});

export type DriveType = 'docx' | 'doc' | 'sheet' | 'bitable' | 'file' | 'slides' | 'mindnote' | 'folder';

/** Feishu's documents as one app sees them, for one piece of work. */
export class Drive {
  constructor(
    private readonly api: FeishuApi,
    private readonly appName: string,
    readonly signal: AbortSignal,
  ) {}

  call<Answer>(schema: z.ZodType<Answer>, call: (client: lark.Client) => Promise<unknown>): Promise<Answer> {
    return patiently(() => this.api.call(schema, call), this.signal).catch((error: unknown) => {
      throw error instanceof PlatformError && CLOSED.test(error.code) ? this.closed() : error;
    });
  }

  /** Never a part of them: what is missing from a list is taken for removed. A page can be empty, and still not the last. */
  async *each<Item>(
    field: string,
    item: z.ZodType<Item>,
    call: (client: lark.Client, pageToken: string | undefined) => Promise<unknown>,
  ): AsyncGenerator<Item> {
    const Page = z.object({ data: z.looseObject(Turning.shape) }).transform(({ data }) => data);
    let token: string | undefined;
    for (let count = 0; count < MOST_PAGES; count++) {
      const page = await this.call(Page, (client) => call(client, token));
      yield* z.array(item).parse(page[field] ?? []);
      if (!page.has_more) return;
      token = page.page_token ?? page.next_page_token ?? undefined;
    }
    throw new Refusal('too_large', 'too_many_documents', "Feishu's list is too long to be read.");
  }

  async node(token: string): Promise<WikiNode> {
    return (await this.call(dataOf({ node: WikiNode }), (client) => client.wiki.space.getNode({ params: { token } })))
      .node;
  }

  async meta(doc_token: string, doc_type: DriveType): Promise<z.infer<typeof Meta>> {
    const query = { data: { request_docs: [{ doc_token, doc_type }] }, params: { user_id_type: 'open_id' as const } };
    const { metas } = await this.call(dataOf({ metas: z.array(Meta).nullish() }), (client) =>
      client.drive.meta.batchQuery(query),
    );
    if (!metas?.[0]) throw this.closed();
    return metas[0];
  }

  private closed(): Refusal {
    return new Refusal(
      'forbidden',
      'document_closed',
      `The bot cannot open this: it is gone, or has not been shared with the app "${this.appName}". To share a document, open it and choose "…" → More → Add document app (更多 → 添加文档应用). A folder or a wiki is shared with a group that the bot is in.`,
    );
  }
}
