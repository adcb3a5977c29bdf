import type { Reply } from '../stand-ins/model/scripted-model.js';
import { chance } from './chance.js';

const NEVER = new Promise<never>(() => undefined);
let calls = 0;

/** A tenth of all calls are throttled, fail, are cut or stall half-way, or get no answer. */
export function spoiled(reply: Reply): Reply | Promise<never> {
  const ways = [{ status: 429 }, { status: 500 }, { ...reply, cut: true }, { ...reply, pause: NEVER }, NEVER];
  return ways[Math.floor(chance(`model ${calls++}`) * 10 * ways.length)] ?? reply;
}
