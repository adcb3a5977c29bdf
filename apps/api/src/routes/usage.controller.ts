import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { usageThisMonth } from '#libs/billing';
import { Actor } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';

const UsageView = z.object({
  inputTokens: z.int().describe('Includes those read from and written to a cache'),
  cacheReadTokens: z.int(),
  cacheWriteTokens: z.int(),
  outputTokens: z.int(),
  modelCost: z.string(),
  cost: z.string(),
  calls: z.int(),
  estimatedCalls: z.int().describe("Calls that broke off before the provider's count arrived"),
});

@Controller('usage')
export class UsageController {
  constructor(private readonly db: TenantDb) {}

  @Get()
  @Needs('read', 'Usage')
  @Answers("The company's usage in this calendar month, in UTC", 200, UsageView)
  get(@CurrentActor() actor: Actor): Promise<z.infer<typeof UsageView>> {
    return this.db.run(actor.tenantId, usageThisMonth);
  }
}
