import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { displayName, email, type Page, slug } from '#libs/foundation';
import { addFirstOwner } from '#libs/identity';
import { type Tenant, Tenants } from '#libs/tenancy';
import { ForOperator } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { PublicUrl } from '../http/public-url.js';
import { IdOf, listOf, PageQuery } from '../http/shapes.js';

const concurrentTurns = z
  .int()
  .min(1)
  .max(1000)
  .nullable()
  .describe("How many turns it may run at once; null takes the installation's default");

const NewTenant = z
  .strictObject({ slug, name: displayName, ownerEmail: email, concurrentTurns: concurrentTurns.optional() })
  .meta({ examples: [{ slug: 'acme', name: 'Acme', ownerEmail: 'owner@acme.example' }] });
const TenantChanges = z.strictObject({ name: displayName, concurrentTurns }).partial();

const TenantView = z.object({ id: z.uuid(), slug: z.string(), name: z.string(), concurrentTurns });
const CreatedTenant = TenantView.extend({
  inviteUrl: z.string(),
  ownerToken: z.string().describe('Shown once. Stops working when the owner accepts the invitation.'),
  warnings: z.array(z.string()),
});

@Controller('operator/tenants')
@ForOperator()
export class OperatorController {
  constructor(
    private readonly tenants: Tenants,
    private readonly url: PublicUrl,
  ) {}

  @Post()
  @Answers('Create a tenant and invite its owner', 201, CreatedTenant)
  async create(
    @Body({ schema: NewTenant }) { ownerEmail, ...fields }: z.infer<typeof NewTenant>,
  ): Promise<z.infer<typeof CreatedTenant>> {
    const { tenant, extra: owner, warnings } = await this.tenants.create(fields, (tx) => addFirstOwner(tx, ownerEmail));
    return Object.assign(tenant, {
      inviteUrl: this.url.invitation(owner.code),
      ownerToken: owner.setupToken,
      warnings,
    });
  }

  @Get()
  @Answers('List the tenants', 200, listOf(TenantView))
  list(@Query({ schema: PageQuery }) page: PageQuery): Promise<Page<Tenant>> {
    return this.tenants.list(page);
  }

  @Patch(':id')
  @Answers("Change a tenant's name or limit", 200, TenantView)
  update(
    @IdOf('tenant') id: string,
    @Body({ schema: TenantChanges }) changes: z.infer<typeof TenantChanges>,
  ): Promise<Tenant> {
    return this.tenants.update(id, changes);
  }
}
