import { Knowledge1799100004000 } from './migrations/knowledge.js';

export const knowledgeMigrations = [Knowledge1799100004000];

export { KnowledgeIndexer } from './indexer.js';
export { type Hit, Knowledge } from './knowledge.js';
export { KnowledgeModule } from './knowledge.module.js';
export { Problem, PROBLEM_WORDS } from './problems.js';
export { searchKnowledgeTool } from './search-tool.js';
export { KNOWLEDGE } from './shelf.js';
export { type Source, Sources } from './sources/sources.js';
export { Syncer } from './sources/syncer.js';
