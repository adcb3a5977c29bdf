import { type DynamicModule, Module, type ModuleMetadata } from '@nestjs/common';
import { ConversationsModule } from '#libs/conversations';
import { MemoryCommands } from './commands.js';
import { Learning } from './learning.js';
import { Memories } from './memories.js';
import { OwnMemory } from './own-memory.js';
import { History } from './search/history.js';
import { Indexer } from './search/indexer.js';

const SHARED = [History, Indexer, Learning];

@Module({ imports: [ConversationsModule], providers: SHARED, exports: SHARED })
export class MemoryModule {}

/** What people do to memory themselves, which only the API has. */
@Module({
  imports: [ConversationsModule],
  providers: [Memories, MemoryCommands, OwnMemory],
  exports: [Memories, OwnMemory],
})
export class MemoryByHandModule {
  /** One of `imports` provides `ErasurePort`. */
  static with(...imports: NonNullable<ModuleMetadata['imports']>): DynamicModule {
    return { module: MemoryByHandModule, imports };
  }
}
