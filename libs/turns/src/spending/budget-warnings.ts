import { Inject, Injectable } from '@nestjs/common';
import { takeUnsentWarnings } from '#libs/billing';
import { addDelivery, type Conversation, literally, Outbox } from '#libs/conversations';
import { CONFIG, type Config, type Letter, Mailer } from '#libs/foundation';
import { currentTenant, TenantDb, type TenantTx } from '#libs/tenancy';
import { WORDS } from './words.js';

interface Reader {
  email: string | null;
  /** Their latest direct chat with a bot on a platform. */
  chat: Pick<Conversation, 'id' | 'channelId' | 'chat' | 'language'> | null;
}

/** Tells those in charge of the money, by mail and in their chat. */
@Injectable()
export class BudgetWarnings {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly mailer: Mailer,
    private readonly outbox: Outbox,
  ) {}

  async sweep(): Promise<void> {
    for (const tenantId of await this.db.lookUp('tenants_with_unsent_warnings')) {
      const letters = await this.db.run(tenantId, (tx) => this.post(tx));
      this.outbox.wake(tenantId);
      await Promise.all(letters.map((letter) => this.mailer.send(letter)));
    }
  }

  /** Resolves with the letters, which go once the transaction is over. */
  private async post(tx: TenantTx): Promise<Letter[]> {
    const [warnings, { name: company }, readers] = await Promise.all([
      takeUnsentWarnings(tx),
      currentTenant(tx),
      tx.rows<Reader>(
        `select email, (
           select json_build_object('id', c.id, 'channelId', channel_id, 'chat', chat, 'language', language) from conversation c
           where member_id = member.id and kind = 'direct' and channel_id is not null and thread is null
           order by (select max(created_at) from turn where conversation_id = c.id) desc nulls last limit 1) as chat
         from member where role in ('owner', 'admin', 'billing') and status <> 'removed'`,
      ),
    ]);
    const letters: Letter[] = [];
    const subject = `${WORDS.en.subject(company)} · ${WORDS.zh.subject(company)}`;
    const link = this.config.publicUrl ? `\n\n${this.config.publicUrl}/billing/budgets` : '';
    for (const warning of warnings) {
      for (const { email, chat } of readers) {
        if (email)
          letters.push({
            to: email,
            subject,
            text: `${WORDS.en.warning(warning)}\n\n${WORDS.zh.warning(warning)}${link}`,
          });
        if (!chat) continue;
        const language = chat.language ?? 'en';
        const text = WORDS[language].warning({ ...warning, name: literally(warning.name) }) + link;
        await addDelivery(tx, chat, { language }, { kind: 'text', text });
      }
    }
    return letters;
  }
}
