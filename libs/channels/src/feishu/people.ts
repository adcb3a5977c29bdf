import { z } from 'zod';
import { type ChatMessage, unlessPassing } from '#libs/conversations';
import type { Person } from '#libs/identity';
import { CALL_TIMEOUT_MS, readable } from '../wire.js';
import { dataOf, type FeishuApi } from './api.js';
import type { FeishuHistory } from './history.js';
import { personKey } from './messages.js';

const NAMES_AT_ONCE = 10;

const Users = dataOf({ users: readable(z.object({ user_id: z.string(), name: z.string() })) });

export class FeishuPeople {
  /** The key of the company that the app belongs to. Every event tells it. */
  company: string | undefined;

  constructor(
    private readonly api: FeishuApi,
    private readonly history: FeishuHistory,
  ) {}

  /** An `open_id` differs from app to app. The `union_id` is what makes one person of them, and history leaves it out. */
  async identify({ id, chat, author: { keys, company } }: ChatMessage): Promise<Person> {
    const openId = keys[0]?.replace(personKey(''), '') ?? '';
    const [names, withUnionId, isOutsider] = await Promise.all([
      this.names([openId]),
      keys.length > 1 ? undefined : this.history.read(id, 'union_id').catch(unlessPassing),
      this.isOutside(company, chat),
    ]);
    const unionId = withUnionId?.[0]?.sender.id;
    return {
      keys: unionId?.startsWith('on_') ? [...keys, personKey(unionId)] : keys,
      name: names.get(openId),
      isOutsider,
    };
  }

  async names(openIds: string[]): Promise<Map<string, string>> {
    const names = new Map<string, string>();
    for (let from = 0; from < openIds.length; from += NAMES_AT_ONCE) {
      const request = {
        data: { user_ids: openIds.slice(from, from + NAMES_AT_ONCE) },
        params: { user_id_type: 'open_id' },
      } as const;
      const found = await this.api
        .call(Users, (client) => client.contact.user.basicBatch(request))
        .catch(unlessPassing);
      for (const { user_id, name } of found?.users ?? []) names.set(user_id, name);
    }
    return names;
  }

  /** Before any event has come, the company is that of a group with no outsiders in it. */
  private async isOutside(theirs: string | undefined, chat: string): Promise<boolean> {
    if (this.company) return theirs !== undefined && theirs !== this.company;
    const groups = (await this.history.groups(AbortSignal.timeout(CALL_TIMEOUT_MS)).catch(unlessPassing)) ?? [];
    this.company ??= groups.find(({ external }) => external === false)?.tenant_key;
    return this.company
      ? this.isOutside(theirs, chat)
      : groups.some((group) => group.chat_id === chat && group.external);
  }
}
