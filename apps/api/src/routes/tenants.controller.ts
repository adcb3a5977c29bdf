import { Body, Controller, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { displayName, email, type Page, slug } from '#libs/foundation';
import { addFirstOwner, Invitations, type SentInvitation } from '#libs/identity';
import { type Tenant, Tenants } from '#libs/tenancy';
import { ForOperator } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { IdOf, listOf, PageQuery } from '../http/shapes.js';
import { invitationFields } from './members.controller.js';

const concurrentTurns = z
  .int()
  .min(1)
  .max(1000)
  .nullable()
  .describe("How many turns it may run at once; null takes the installation's default");

const NewTenant = z
  .strictObject({ slug, name: displayName, ownerEmail: email, concurrentTurns: concurrentTurns.optional() })
  .meta({ examples: [{ slug: 'acme', name: 'Acme', ownerEmail: 'owner@acme.example' }] });
const suspended = z.boolean().describe('Nobody gets in, and no turn starts. Nothing is removed.');
const sandboxImage = z
  .string()
  .trim()
  .regex(/^[a-z0-9][\w.:/@-]{0,299}$/i, 'must be the name of an image, as in registry.example/sandbox:2')
  .nullable()
  .describe("Made from Workmate's sandbox image; null takes that itself");
const TenantChanges = z.strictObject({ name: displayName, concurrentTurns, sandboxImage, suspended }).partial();

const TenantView = z.object({
  id: z.uuid(),
  slug: z.string(),
  name: z.string(),
  concurrentTurns,
  sandboxImage,
  suspended,
});
const CreatedTenant = TenantView.extend({
  ...invitationFields,
  ownerToken: z.string().describe('Shown once. Stops working when the owner accepts the invitation.'),
  warnings: z.array(z.string()),
});

@Controller('operator/tenants')
@ForOperator()
export class TenantsController {
  constructor(
    private readonly tenants: Tenants,
    private readonly invitations: Invitations,
  ) {}

  @Post()
  @Answers('Create a tenant and invite its owner', 201, CreatedTenant)
  async create(
    @Body({ schema: NewTenant }) { ownerEmail, ...fields }: z.infer<typeof NewTenant>,
  ): Promise<z.infer<typeof CreatedTenant>> {
    const { tenant, extra: owner, warnings } = await this.tenants.create(fields, (tx) => addFirstOwner(tx, ownerEmail));
    const { inviteUrl, mailed } = await this.invitations.send(tenant, owner);
    return Object.assign(tenant, { inviteUrl, mailed, ownerToken: owner.setupToken, warnings });
  }

  @Get()
  @Answers('List the tenants', 200, listOf(TenantView))
  list(@Query({ schema: PageQuery }) page: PageQuery): Promise<Page<Tenant>> {
    return this.tenants.list(page);
  }

  @Post(':id/invitation')
  @Answers("Replace the first owner's invitation, while `ownerToken` still works", 201, z.object(invitationFields))
  inviteAgain(@IdOf('tenant') id: string): Promise<SentInvitation> {
    return this.invitations.renewFirstOwners(id);
  }

  @Patch(':id')
  @Answers("Change a tenant's name, limit or image, or suspend it", 200, TenantView)
  update(
    @IdOf('tenant') id: string,
    @Body({ schema: TenantChanges }) changes: z.infer<typeof TenantChanges>,
  ): Promise<Tenant> {
    return this.tenants.update(id, changes);
  }
}
