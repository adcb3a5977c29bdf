import { z } from 'zod';
import { call } from '../client.js';

/** For a replica, which prints no link when it starts: another replica's would end it. */
export async function printOperatorLink(): Promise<void> {
  const token = process.env.WORKMATE_OPERATOR_TOKEN?.trim();
  if (!token) throw new Error("Set WORKMATE_OPERATOR_TOKEN, or run this in the API's container.");
  const api = process.env.WORKMATE_URL?.trim() ?? `http://127.0.0.1:${process.env.WORKMATE_PORT?.trim() ?? 7420}`;
  const { url } = await call({ url: api, token }, '/operator/links', z.object({ url: z.string() }), {});
  console.log(`Open this link. It works once, within a day, and makes you an operator:\n\n  ${url}`);
}
