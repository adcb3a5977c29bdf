import { Module } from '@nestjs/common';
import { ConversationsModule } from '#libs/conversations';
import { WorkspacesModule } from '#libs/workspaces';
import { Knowledge } from './knowledge.js';
import { Sources } from './sources/sources.js';
import { Syncer } from './sources/syncer.js';

const PROVIDERS = [Knowledge, Sources, Syncer];

/** Without the indexer, which is provided where there are sandboxes. */
@Module({ imports: [ConversationsModule, WorkspacesModule], providers: PROVIDERS, exports: PROVIDERS })
export class KnowledgeModule {}
