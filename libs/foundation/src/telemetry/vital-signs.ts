import type { DataSource } from 'typeorm';
import { gauge } from './instruments.js';

/** Call it once the process is ready, so that one that keeps failing to start counts as missing. */
export function reportVitalSigns(app: string, database: DataSource): void {
  const labels = { process: app };
  gauge('workmate.up', 'One for each process that is ready', () => [[1, labels]]);
  gauge('workmate.database.up', 'Whether the database answers the process', async () => [
    [
      await database.query('select').then(
        () => 1,
        () => 0,
      ),
      labels,
    ],
  ]);
  gauge('workmate.memory.resident', "The process's resident memory", () => [[process.memoryUsage.rss(), labels]], 'By');
}
