import { StorageUse1798600301000 } from './migrations/storage-use.js';

export const storageMigrations = [StorageUse1798600301000];

export { bytesOnDisk } from './disk.js';
export { claimMeasurement, finishMeasurement, keepMeasurement, type Measurement, noteMeasured } from './measurement.js';
export { type DeskUse, planRelief } from './relief.js';
export { Storage, StorageModule } from './storage.js';
export { filledByTurn, keptBytes, noRoom, type StorageUse, usedBytes } from './use.js';
