import { existsSync } from 'node:fs';
import { lstat, readlink } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { KNOWN_PROFILES, RECEIPT } from '#libs/runtimes';
import { hostRuntimesFolder } from '#libs/sandbox';
import { namesIn, StoredWorkspace } from '#libs/workspaces';
import type { ArchiveWriter } from './archive-writer.js';
import { FILES, type Summary } from './format.js';
import { type Holdings, TRAIL_HEAD, unlessBroken } from './holdings.js';

/** Writes files of the data folder into an archive, and keeps count. */
export class FileCopier {
  readonly tally: Pick<Summary, 'workspaces' | 'attachments' | 'missingWorkspaces' | 'missingAttachments'> = {
    workspaces: 0,
    attachments: 0,
    missingWorkspaces: [],
    missingAttachments: [],
  };

  constructor(
    private readonly archive: ArchiveWriter,
    private readonly dataFolder: string,
  ) {}

  async copyTenant({ tenantId, trailHead, workspaces, conversationIds, attachmentIds }: Holdings): Promise<void> {
    const folder = join(this.dataFolder, 'tenants', tenantId);
    if (trailHead) await this.archive.addContent(this.nameOf(join(folder, TRAIL_HEAD)), trailHead);
    // They come first, as they are what can be erased meanwhile.
    for (const id of attachmentIds) {
      if (await this.copyFile(join(folder, 'attachments', id))) this.tally.attachments++;
      else this.tally.missingAttachments.push({ tenantId, id });
    }
    for (const { id, main } of workspaces) {
      const workspace = new StoredWorkspace(this.dataFolder, tenantId, id);
      // What is left of a damaged one is still worth having.
      if (main) await this.copyWorkspace(workspace, main, conversationIds);
      const isWhole = main && (await workspace.repository.requireWhole(main).then(() => true, unlessBroken));
      if (!isWhole) this.tally.missingWorkspaces.push({ tenantId, id });
    }
  }

  async copyRuntimes(): Promise<void> {
    const folder = hostRuntimesFolder({ dataFolder: this.dataFolder });
    if (existsSync(folder)) await this.copyTree(folder);
  }

  private async copyWorkspace(workspace: StoredWorkspace, main: string, conversationIds: Set<string>): Promise<void> {
    for await (const step of workspace.copy(main, conversationIds)) {
      const path = join(workspace.folder, 'folder' in step ? step.folder : step.file);
      if ('folder' in step) await this.archive.addFolder(this.nameOf(path));
      else if ('content' in step) await this.archive.addContent(this.nameOf(path), Buffer.from(step.content));
      else await this.copyFile(path);
    }
    this.tally.workspaces++;
  }

  private async copyTree(folder: string): Promise<void> {
    for (const name of await namesIn(folder)) {
      const path = join(folder, name);
      // It can weigh a gigabyte, and one command installs it again.
      if (existsSync(join(path, RECEIPT)) && KNOWN_PROFILES.some((profile) => profile.name === name)) continue;
      const stats = await lstat(path);
      if (stats.isSymbolicLink()) await this.archive.addLink(this.nameOf(path), await readlink(path));
      else if (stats.isFile()) await this.copyFile(path);
      else if (stats.isDirectory()) {
        await this.archive.addFolder(this.nameOf(path), stats.mode & 0o777);
        await this.copyTree(path);
      }
    }
  }

  private copyFile(path: string): Promise<boolean> {
    return this.archive.addFile(this.nameOf(path), path);
  }

  private nameOf(path: string): string {
    return FILES + relative(this.dataFolder, path);
  }
}
