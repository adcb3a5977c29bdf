import { Deletion1798600203000 } from './migrations/deletion.js';
import { Retention1798600202000 } from './migrations/retention.js';

export const custodyMigrations = [Retention1798600202000, Deletion1798600203000];

export { CustodyModule, CustodySweepsModule } from './custody.module.js';
export { type Deletion, type DeletionRequest, Deletions, DeletionStage, GRACE_DAYS } from './deletion/deletions.js';
export { Remover } from './deletion/remover.js';
export { Exports } from './export/exports.js';
export { Expiry } from './retention/expiry.js';
export { RetentionPolicies, RetentionPolicy } from './retention/policies.js';
export { rotateMasterKey } from './rotation.js';
export { type Site, writeBackup } from './backup/backup.js';
export type { Manifest, Summary } from './backup/format.js';
export { fingerprintOf, type Key } from './master-key.js';
export { openBackup } from './restore/archive-reader.js';
export { refuseUnfitBackup, restoreBackup } from './restore/restore.js';
export { CHECKS, Checkup, failure, type Finding, fine, type Result, warning } from './checkup/checkup.js';
export { checkInstallation } from './checkup/installation.js';
export { counted } from './counted.js';
