import { Logger } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import { CodedError, inSpan, Refusal } from '#libs/foundation';
import type { TenantDb } from '#libs/tenancy';
import {
  addConnection,
  endConnection,
  type Ending,
  type NewConnection,
  type Objection,
  type Permit,
  pruneConnections,
} from './connection-log.js';

/** Each is a row, refused ones too, so there has to be an end. */
const MAX_CONNECTIONS = 5000;

const logger = new Logger('Gateway');

/** Bytes, as seen from the sandbox. */
export type Meter = Pick<Ending, 'sent' | 'received'>;

export interface TrafficScope {
  tenantId: string;
  botId: string;
  turnId: string;
}

/** Names the cause by its code alone, as an error's message may hold an address with its secret. */
export function unreachable({ host, port }: NewConnection, error: unknown): Refusal {
  let code = '';
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof Refusal) return cause;
    if ('code' in cause && typeof cause.code === 'string') code = ` (${cause.code})`;
  }
  return new Refusal('upstream', 'host_unreachable', `The connection to ${host}:${port} failed${code}.`);
}

/** Keeps the log of one turn's connections. Whatever leaves for a sandbox leaves inside {@link carry}. */
export class Traffic {
  private count = 0;

  constructor(
    private readonly db: TenantDb,
    private readonly scope: TrafficScope,
    private readonly giveUp: (reason: CodedError) => void,
  ) {}

  /** Always throws, with `message` for the agent. */
  async refuse(connection: NewConnection, objection: Objection, message: string): Promise<never> {
    await this.add(connection, 'refused', objection);
    throw new Refusal(objection === 'bad_request' ? 'invalid' : 'forbidden', objection, message);
  }

  /** The row is stored before `work` starts, so a worker that dies loses only the counts. */
  async carry<Result>(
    connection: NewConnection,
    permit: Permit,
    work: (meter: Meter) => Promise<Result>,
  ): Promise<Result> {
    const id = await this.add(connection, 'allowed', permit);
    const ending: Ending = { outcome: 'allowed', reason: permit, sent: 0, received: 0 };
    // The host is left to the log of connections, as an agent can put anything into a name.
    const attributes = {
      'workmate.connection.id': id,
      'workmate.connection.permit': permit,
      'workmate.integration': connection.integration,
    };
    try {
      return await inSpan('egress', { kind: SpanKind.CLIENT, attributes }, () => work(ending));
    } catch (error) {
      const refusal = unreachable(connection, error);
      if (refusal.code !== 'private_address') {
        ending.outcome = 'failed';
        throw refusal;
      }
      [ending.outcome, ending.reason] = ['refused', refusal.code];
      throw new Refusal('forbidden', refusal.code, refusal.message);
    } finally {
      await this.db
        .run(this.scope.tenantId, (tx) => endConnection(tx, id, ending))
        .catch((err: unknown) => logger.warn({ err }, "a connection's end could not be stored"));
    }
  }

  private add(connection: NewConnection, outcome: 'allowed' | 'refused', reason: Ending['reason']): Promise<string> {
    const isFirst = this.count++ === 0;
    if (this.count > MAX_CONNECTIONS) {
      const message = `The work was stopped at its limit of ${MAX_CONNECTIONS} connections. Ask for a smaller part of it.`;
      this.giveUp(new CodedError('connection_limit', message));
      throw new Refusal('too_often', 'connection_limit', message);
    }
    return this.db.run(this.scope.tenantId, (tx) => {
      if (isFirst) tx.withCommit(pruneConnections(tx));
      return addConnection(tx, this.scope, connection, outcome, reason);
    });
  }
}
