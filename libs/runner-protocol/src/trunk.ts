import { Duplex } from 'node:stream';
import { quiet } from './session.js';

export const CONNECTOR_PATH = '/api/v1/connectors/link';
/** Changes when a server and a connector of different versions could no longer work together. */
export const CONNECTOR_PROTOCOL = 1;

/** The codes with which a server closes a connector's socket for good. */
export const FAREWELLS = { revoked: 4001, replaced: 4002, version: 4003 } as const;

const BEAT_MS = 5000;
const SILENCE_MS = 25_000;
/** A link's own windows keep an honest peer far below this. */
const MOST_UNREAD = 64 * 2 ** 20;
const MOST_LINES = 256;

/**
 * Carries any number of links over one socket of messages. A message is a line's number and its bytes. The first is empty
 * and opens the line, and the next empty one ends it. Line 0 is a heartbeat.
 */
export class Trunk {
  private readonly lines = new Map<number, Duplex>();
  private readonly beats: NodeJS.Timeout;
  private lastNumber = 0;
  private lastHeard = Date.now();

  /** Only the end without `onLine` opens lines. */
  constructor(
    private readonly socket: { send(message: Buffer<ArrayBuffer>): void; drop(): void },
    private readonly onLine?: (line: Duplex) => void,
  ) {
    this.beats = setInterval(() => (Date.now() - this.lastHeard > SILENCE_MS ? socket.drop() : this.beat()), BEAT_MS);
  }

  beat(): void {
    this.send(0);
  }

  open(): Duplex {
    this.send(++this.lastNumber);
    return this.add(this.lastNumber);
  }

  receive(message: Buffer): void {
    if (message.length < 4) return this.socket.drop();
    this.lastHeard = Date.now();
    const [number, bytes] = [message.readUInt32BE(), message.subarray(4)];
    if (this.onLine && number > this.lastNumber) {
      if (this.lines.size >= MOST_LINES) return this.socket.drop();
      return this.onLine(this.add((this.lastNumber = number)));
    }
    const line = this.lines.get(number);
    if (bytes.length > 0 && line && line.readableLength < MOST_UNREAD) line.push(bytes);
    else line?.destroy();
  }

  close(): void {
    clearInterval(this.beats);
    for (const line of this.lines.values()) line.destroy();
  }

  private add(number: number): Duplex {
    const line = new Duplex({
      read: () => undefined,
      write: (bytes: Buffer, _encoding, done) => {
        if (bytes.length > 0) this.send(number, bytes);
        done();
      },
      final: () => void line.destroy(),
    });
    this.lines.set(number, line);
    return quiet(line).once('close', () => {
      this.lines.delete(number);
      this.send(number);
    });
  }

  private send(number: number, bytes: Buffer = Buffer.alloc(0)): void {
    const message = Buffer.concat([Buffer.alloc(4), bytes]);
    message.writeUInt32BE(number);
    this.socket.send(message);
  }
}
