import { Injectable } from '@nestjs/common';
import { Refusal, shorten } from '#libs/foundation';
import type { Mask } from '#libs/masking';
import { bytesOnDisk, Storage } from '#libs/storage';
import { KnownSecrets, TenantDb } from '#libs/tenancy';
import type { Git } from './git.js';
import { type Find, firstSecretIn } from './secret-search.js';

const A_SECRET = 'a key, token or password that Workmate keeps for your company';

/** Commits that someone brings, whose objects `git` can read and which no workspace has yet. */
export interface Arrival {
  git: Git;
  /** Holds their objects, and nothing else. */
  folder: string;
  tip: string;
  /** What the workspace has already. */
  known?: string;
}

/** What people put into a workspace has to be free of the company's secrets, and to fit its storage. Each method throws a Refusal. */
@Injectable()
export class Intake {
  constructor(
    private readonly db: TenantDb,
    private readonly secrets: KnownSecrets,
    private readonly storage: Storage,
  ) {}

  async admitFile(tenantId: string, path: string, content: Buffer): Promise<void> {
    const mask = await this.maskOf(tenantId);
    if (mask.isIn(path) || mask.isIn(content))
      throw new Refusal(
        'invalid',
        'secret_in_file',
        `The file was not saved, as ${mask.isIn(path) ? 'its name' : 'it'} holds ${A_SECRET}. Take that out, and save again.`,
      );
    await this.db.run(tenantId, (tx) => this.storage.take(tx, 'repositories', content.length));
  }

  async admitCommits(tenantId: string, { git, folder, tip, known }: Arrival): Promise<void> {
    const mask = await this.maskOf(tenantId);
    const find = await firstSecretIn(git, mask, tip, known);
    if (find)
      throw new Refusal(
        'invalid',
        'secret_in_history',
        `Nothing was taken in, as ${placeOf(find, mask)} holds ${A_SECRET}. Take it out of every commit that has it.`,
      );
    const bytes = await bytesOnDisk(folder);
    await this.db.run(tenantId, (tx) => this.storage.take(tx, 'repositories', bytes));
  }

  private maskOf(tenantId: string): Promise<Mask> {
    return this.db.run(tenantId, (tx) => this.secrets.maskOf(tx));
  }
}

function placeOf({ type, object, path }: Find, mask: Mask): string {
  const shown = JSON.stringify(shorten(mask.text(path), 200));
  if (type === 'commit') return `the message or author of the commit ${object.slice(0, 12)}`;
  return type === 'blob' ? `the file ${shown}` : `a file's name in ${path ? shown : 'the top folder'}`;
}
