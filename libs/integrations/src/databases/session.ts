import type { Socket } from 'node:net';
import type { Address } from './address.js';

export const QUERY_SECONDS = 30;
export const MOST_ROWS = 100_000;
export const MOST_MB = 20;

export interface Login extends Address {
  user: string;
  password: string;
}

/** Values are text, as the server writes them, so that no digit is lost. */
export interface Rows {
  columns: string[];
  /** One more than {@link MOST_ROWS} if there are more. */
  rows: (string | null)[][];
}

/** One connection, for one statement. Nothing is ever committed: it ends when its socket is closed. */
export interface Session {
  /** What the account could change, in a few words each. */
  rightsToWrite(): Promise<string[]>;
  read(sql: string): Promise<Rows>;
  /** Ends its statement over another connection, where a statement can talk the server out of its time limit. */
  cancel?(socket: Socket): Promise<void>;
}

export type Connect = (socket: Socket, login: Login) => Promise<Session>;
