import { Body, Controller, Get, Patch } from '@nestjs/common';
import { z } from 'zod';
import { displayName } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { Limits, Memories } from '#libs/memory';
import { Tenants, TimeZone } from '#libs/tenancy';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';

const Zone = TimeZone.describe('What "tomorrow" and the days of a search go by');
const CompanyView = z.object({ slug: z.string(), name: z.string(), timeZone: Zone, memory: Limits });
type CompanyView = z.infer<typeof CompanyView>;
const CompanyChanges = z
  .strictObject({ name: displayName, timeZone: Zone, memory: z.strictObject(Limits.shape).partial() })
  .partial();

@Controller('company')
export class CompanyController {
  constructor(
    private readonly tenants: Tenants,
    private readonly memories: Memories,
  ) {}

  @Get()
  @Needs('read', 'Company')
  @Answers("The company's own settings", 200, CompanyView)
  async get(@CurrentActor() actor: Actor): Promise<CompanyView> {
    const [{ slug, name, timeZone }, memory] = await Promise.all([
      this.tenants.get(actor.tenantId),
      this.memories.limits(actor),
    ]);
    return { slug, name, timeZone, memory };
  }

  @Patch()
  @Needs('update', 'Company')
  @Answers('Change them. A lower limit cuts nothing that is stored.', 200, CompanyView)
  async update(
    @CurrentActor() actor: Actor,
    @Body({ schema: CompanyChanges }) { memory: limits = {}, ...changes }: z.infer<typeof CompanyChanges>,
  ): Promise<CompanyView> {
    const memory = await this.memories.setLimits(actor, limits);
    const { slug, name, timeZone } = await this.tenants.update(actor.tenantId, changes);
    return { slug, name, timeZone, memory };
  }
}
