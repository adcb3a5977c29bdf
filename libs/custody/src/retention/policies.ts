import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { TenantDb, type TenantTx } from '#libs/tenancy';

const days = z.int().min(1).max(3650).nullable();

export const RetentionPolicy = z.object({
  conversationDays: days.describe('Messages, files, replies and their logs are erased at this age. Null keeps them.'),
  logDays: days.describe("The text in turns' logs is erased at this age. Null keeps it as long as the conversation."),
});
export type RetentionPolicy = z.infer<typeof RetentionPolicy>;

export async function policyOf(tx: TenantTx): Promise<RetentionPolicy> {
  const sql = 'select conversation_days as "conversationDays", log_days as "logDays" from retention';
  return (await tx.rows<RetentionPolicy>(sql))[0] ?? { conversationDays: null, logDays: null };
}

@Injectable()
export class RetentionPolicies {
  constructor(private readonly db: TenantDb) {}

  get(tenantId: string): Promise<RetentionPolicy> {
    return this.db.run(tenantId, policyOf);
  }

  /** It applies at once, to what is already stored too. */
  change(tenantId: string, changes: Partial<RetentionPolicy>): Promise<RetentionPolicy> {
    return this.db.run(tenantId, async (tx) => {
      await tx.rows('insert into retention default values on conflict (tenant_id) do update set due_at = now()');
      const policy = { ...(await policyOf(tx)), ...changes };
      await tx.rows('update retention set conversation_days = $1, log_days = $2', [
        policy.conversationDays,
        policy.logDays,
      ]);
      return policy;
    });
  }
}
