import { spawn } from 'node:child_process';
import { ensureProgram } from '#launcher/programs.js';
import { until } from './waiting.js';

/** The folder of `redis-server` and `redis-cli`. */
export const ensureRedis = () =>
  ensureProgram({
    title: 'Redis',
    command: 'redis-server',
    minimum: '7',
    conda: 'redis-server',
    debian: 'redis-server',
  });

/** One that stores nothing. Resolves when it listens. */
export async function startRedis(host: string, port: number, ...options: string[]) {
  const args = ['--bind', host, '--port', String(port), '--save', '', ...options];
  const redis = spawn(`${ensureRedis()}/redis-server`, args);
  let said = '';
  redis.stdout.on('data', (bytes) => (said += bytes));
  await until('Redis', () => said.includes('Ready to accept'));
  return redis;
}
