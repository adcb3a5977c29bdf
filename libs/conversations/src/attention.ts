import type { RoomKind } from './conversation.js';

export type Attention = 'ignore' | 'observe' | 'trigger';

export function attentionTo({ kind, mentioned }: { kind: RoomKind; mentioned: boolean }): Exclude<Attention, 'ignore'> {
  return kind === 'direct' || mentioned ? 'trigger' : 'observe';
}
