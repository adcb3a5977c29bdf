import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { Inject, Injectable } from '@nestjs/common';
import { AuditTrail, record } from '#libs/audit';
import { AttachmentStore } from '#libs/conversations';
import { CONFIG, type Config, Refusal } from '#libs/foundation';
import { type Actor, Attempts, requireJoined } from '#libs/identity';
import { TenantDb } from '#libs/tenancy';
import { Workspaces } from '#libs/workspaces';
import { Archive } from './archive.js';
import { heldBundle, mainBundle } from './bundles.js';
import { type Snapshot, takeSnapshot } from './snapshot.js';
import { EXCLUDED_TABLES } from './tables.js';

/** docs/data.md describes it. New tables, columns and files do not change the version. */
const FORMAT = { format: 'workmate-export', version: 1 };
const CHUNK_BYTES = 2 ** 18;

@Injectable()
export class Exports {
  /** Each takes as much disk as its tenant's rows. */
  private readonly running = new Set<string>();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly db: TenantDb,
    private readonly attempts: Attempts,
    private readonly trail: AuditTrail,
    private readonly workspaces: Workspaces,
    private readonly store: AttachmentStore,
  ) {}

  /** A ZIP file of all that the actor's company has. It is recorded before a byte is read. */
  async open({ tenantId, member }: Actor): Promise<Readable> {
    // Until then it is the operator who holds the owner's token.
    requireJoined(member);
    if (this.running.has(tenantId))
      throw new Refusal('conflict', 'export_running', 'An export of this company is under way. Wait for it to end.');
    this.running.add(tenantId);
    try {
      await this.attempts.count('companyExports', tenantId);
      await this.db.run(tenantId, (tx) => record(tx, { action: 'company_exported', actorId: member.id }));
    } catch (error) {
      this.running.delete(tenantId);
      throw error;
    }
    const archive = new Archive();
    void this.fill(archive, tenantId)
      .catch((error: Error) => archive.output.destroy(error))
      .finally(() => this.running.delete(tenantId));
    return archive.output;
  }

  private async fill(archive: Archive, tenantId: string): Promise<void> {
    const exportedAt = new Date().toISOString();
    const { tenant, tables, ...files } = await this.addTables(archive, tenantId);
    await archive.add('audit-trail.jsonl', this.trail.jsonl(tenantId));
    await this.addRepositories(archive, tenantId, files);
    const missingAttachments = await this.addAttachments(archive, tenantId, files);
    const manifest = {
      ...FORMAT,
      exportedAt,
      tenant: { id: tenant.id, slug: tenant.slug, name: tenant.name },
      tables: tables.map(({ name, rows, columns, excludedColumns }) => ({ name, rows, columns, excludedColumns })),
      excludedTables: EXCLUDED_TABLES,
      missingAttachments,
      files: archive.entries,
    };
    await archive.add('manifest.json', [`${JSON.stringify(manifest, null, 2)}\n`]);
    archive.end();
  }

  private async addTables(archive: Archive, tenantId: string): Promise<Snapshot> {
    const path = join(this.config.dataFolder, `export-${randomUUID()}`);
    const spool = await open(path, 'ax+', 0o600);
    try {
      // Without a name, the file goes when this process lets go of it, however that happens.
      await rm(path);
      const snapshot = await this.db.run(tenantId, (tx) => takeSnapshot(tx, spool, archive.signal));
      for (const { name, start, end } of snapshot.tables)
        await archive.add(`tables/${name}.jsonl`, partOf(spool, start, end));
      return snapshot;
    } finally {
      await spool.close();
    }
  }

  private async addRepositories(
    archive: Archive,
    tenantId: string,
    { workspaces, holds }: Pick<Snapshot, 'workspaces' | 'holds'>,
  ): Promise<void> {
    const packed = { compress: false };
    for (const { id, slug } of workspaces) {
      const repository = this.workspaces.repository(tenantId, id);
      const main = await repository.main();
      await archive.add(`repositories/${slug}/main.bundle`, mainBundle(repository, main), packed);
      for (const hold of holds.filter(({ workspaceId }) => workspaceId === id)) {
        const own = this.workspaces.conversationRepository(tenantId, id, hold.conversationId);
        await archive.add(`repositories/${slug}/held/${hold.id}.bundle`, heldBundle(own, hold.commit, main), packed);
      }
    }
  }

  /** Resolves with those that have been erased since the snapshot. */
  private async addAttachments(
    archive: Archive,
    tenantId: string,
    { attachments }: Pick<Snapshot, 'attachments'>,
  ): Promise<string[]> {
    const missing: string[] = [];
    for (const { id } of attachments) {
      const bytes = this.store.stream(tenantId, id);
      try {
        await once(bytes, 'ready');
        await archive.add(`attachments/${id}`, bytes as AsyncIterable<Buffer>);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
        missing.push(id);
      } finally {
        bytes.destroy();
      }
    }
    return missing;
  }
}

async function* partOf(file: FileHandle, start: number, end: number): AsyncGenerator<Buffer> {
  for (let position = start; position < end;) {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(CHUNK_BYTES, end - position)), { position });
    if (bytesRead === 0) throw new Error("The export's spool is shorter than what was written to it.");
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}
