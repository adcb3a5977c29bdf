import { z } from 'zod';
import { MasterKey } from '#libs/foundation';

// A backup is a gzipped tar archive: the manifest, the tables, the files, the summary, and the checksum.

export const BACKUP = { format: 'workmate-backup', version: 1 } as const;

export const MANIFEST = 'manifest.json';
export const SUMMARY = 'summary.json';
export const CHECKSUM = 'checksum';
/** Then the table's name, and a number. Each part holds whole rows in the text format of COPY. */
export const TABLES = 'tables/';
/** Then the path in the data folder. */
export const FILES = 'data/';

export const Kind = z.object({ format: z.literal(BACKUP.format), version: z.number() });

export const Manifest = Kind.extend({
  madeAt: z.iso.datetime(),
  keyFingerprint: z.string(),
  /** Only if it was asked for. */
  masterKey: MasterKey.optional(),
  migrations: z.array(z.string()),
  /** Each one's columns. */
  tables: z.record(z.string(), z.array(z.string())),
  sequences: z.record(z.string(), z.string().regex(/^-?\d+$/)),
});
export type Manifest = z.infer<typeof Manifest>;

/** What is known only when the files have been read. */
export const Summary = z.object({
  tenants: z.int(),
  rows: z.int(),
  workspaces: z.int(),
  attachments: z.int(),
  /** By now. Their tenants' files may have been going while they were read. */
  deletions: z.array(z.object({ id: z.uuid(), requestedBy: z.string() })),
  missingAttachments: z.array(z.object({ tenantId: z.uuid(), id: z.uuid() })),
  /** Wholly or in part. */
  missingWorkspaces: z.array(z.object({ tenantId: z.uuid(), id: z.uuid() })),
});
export type Summary = z.infer<typeof Summary>;

export interface EntryHeader {
  name: string;
  type: 'file' | 'directory' | 'symlink';
  mode: number;
  size: number;
  linkname?: string | null | undefined;
}

/** Goes into the checksum ahead of an entry's bytes. */
export function headingOf({ name, type, mode, size, linkname }: EntryHeader): string {
  return [name, type, mode, size, linkname ?? '', ''].join('\0');
}
