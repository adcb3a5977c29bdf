import { Body, Controller, Get, Post } from '@nestjs/common';
import { z } from 'zod';
import { record } from '#libs/audit';
import { AttachmentStore } from '#libs/conversations';
import { Actor } from '#libs/identity';
import { keptBytes, Storage, type StorageUse, usedBytes } from '#libs/storage';
import { TenantDb } from '#libs/tenancy';
import { conversationsAtWork } from '#libs/turns';
import { CurrentActor, Needs } from '../http/access.js';
import { Answers } from '../http/openapi.js';
import { timestamp } from '../http/shapes.js';

const Clearing = z.strictObject({
  attachmentsOlderThanDays: z
    .int()
    .min(0)
    .max(36_500)
    .optional()
    .describe('Also removes, for good, the files that were sent in chats longer ago than this'),
});

const StorageView = z
  .object({
    limitBytes: z.int(),
    usedBytes: z.int(),
    overBytes: z.int().describe('By how much the use is above the limit'),
    repositoryBytes: z.int(),
    attachmentBytes: z.int(),
    sandboxBytes: z.int().describe('A cache, which is cleared to make room'),
    isFull: z.boolean().describe('Repositories and attachments alone have reached the limit, so no turn starts'),
    isClearing: z.boolean(),
    measuredAt: timestamp.nullable(),
  })
  .meta({ id: 'Storage' });
type StorageView = Omit<z.infer<typeof StorageView>, 'measuredAt'> & Pick<StorageUse, 'measuredAt'>;

@Controller('storage')
export class StorageController {
  constructor(
    private readonly db: TenantDb,
    private readonly storage: Storage,
    private readonly attachments: AttachmentStore,
  ) {}

  @Get()
  @Needs('read', 'Usage')
  @Answers("The company's disk use as it was last measured, and its limit", 200, StorageView)
  get(@CurrentActor() actor: Actor): Promise<StorageView> {
    return this.db.run(actor.tenantId, async (tx) => {
      const use = await this.storage.read(tx);
      if (!use.measuredAt) await this.storage.measureWithin(tx, 0);
      return viewOf(use);
    });
  }

  @Post('clearing')
  @Needs('update', 'Company')
  @Answers("Empty the sandboxes' idle desks, pack the repositories, and measure again", 202, StorageView)
  async clear(
    @CurrentActor() { tenantId, member }: Actor,
    @Body({ schema: Clearing }) { attachmentsOlderThanDays: days }: z.infer<typeof Clearing>,
  ): Promise<StorageView> {
    if (days !== undefined) {
      const data = { olderThanDays: String(days) };
      const [spared] = await this.db.run(tenantId, (tx) =>
        Promise.all([conversationsAtWork(tx), record(tx, { action: 'attachments_removed', actorId: member.id, data })]),
      );
      await this.attachments.removeOlderThan(tenantId, days, spared);
    }
    return this.db.run(tenantId, async (tx) => {
      await this.storage.askForClearing(tx);
      return viewOf(await this.storage.read(tx));
    });
  }
}

function viewOf(use: StorageUse): StorageView {
  return {
    limitBytes: use.limit,
    usedBytes: usedBytes(use),
    overBytes: Math.max(0, usedBytes(use) - use.limit),
    repositoryBytes: use.repositories,
    attachmentBytes: use.attachments,
    sandboxBytes: use.sandboxes,
    isFull: keptBytes(use) >= use.limit,
    isClearing: use.isClearing,
    measuredAt: use.measuredAt,
  };
}
