import { Ledger1798400004000 } from './migrations/ledger.js';
import { Search1798400005000 } from './migrations/search.js';
import { Merging1798500006000 } from './migrations/merging.js';

export const memoryMigrations = [Ledger1798400004000, Search1798400005000, Merging1798500006000];

export { ownersIn } from './audience.js';
export type { Occasion } from './checks/vet.js';
export { DEFAULT_LIMITS, type Entry, Limits, Scope, type Source, type Write } from './entry.js';
export { Clues, type Erased, ErasurePort, tracesOf } from './erasing.js';
export { Learning } from './learning.js';
export { type Change, changesOfTurn, entriesOf, retract } from './ledger.js';
export { type Fullness, Memories } from './memories.js';
export { MemoryByHandModule, MemoryModule } from './memory.module.js';
export { OwnMemory, passOnMemory } from './own-memory.js';
export { review } from './review.js';
export { History, SearchWords } from './search/history.js';
export { Indexer } from './search/indexer.js';
export { stemmerFor, wordsOf } from './search/terms.js';
export { speakerOf } from './audience.js';
