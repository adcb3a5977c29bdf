// A room's messages are numbered as they are indexed. A page has four bytes for each: its length in terms, and its day.

export const PAGE = 2048;
export const BYTES_PER_MESSAGE = 4;

const LARGEST = 0xffff;

/** `day` is counted from 1970. A length of 0 is kept for a message that is gone. */
export function pack(messages: { length: number; day: number }[]): Buffer {
  const bytes = Buffer.alloc(messages.length * BYTES_PER_MESSAGE);
  for (const [place, { length, day }] of messages.entries()) {
    bytes.writeUInt16LE(Math.min(LARGEST, Math.max(1, length)), place * BYTES_PER_MESSAGE);
    bytes.writeUInt16LE(Math.min(LARGEST, Math.max(0, day)), place * BYTES_PER_MESSAGE + 2);
  }
  return bytes;
}

/** A room's messages in one row of slots, a page's worth for each page that it still has. */
export interface Row {
  pages: number[];
  lengths: Uint16Array;
  days: Uint16Array;
}

export function unpack(stored: { page: number; bytes: Buffer }[]): Row {
  const [lengths, days] = [new Uint16Array(stored.length * PAGE), new Uint16Array(stored.length * PAGE)];
  for (const [index, { bytes }] of stored.entries()) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0, slot = index * PAGE; at < bytes.length; at += BYTES_PER_MESSAGE, slot++) {
      lengths[slot] = view.getUint16(at, true);
      days[slot] = view.getUint16(at + 2, true);
    }
  }
  return { pages: stored.map(({ page }) => page), lengths, days };
}
