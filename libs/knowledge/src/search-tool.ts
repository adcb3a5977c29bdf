import { z } from 'zod';
import type { AgentTool } from '#libs/gateway';
import { SearchWords } from '#libs/memory';
import { inert, section } from '#libs/sessions';
import type { KnowledgeIndexer } from './indexer.js';
import type { Knowledge, Shelf } from './knowledge.js';
import { PROBLEM_WORDS } from './problems.js';

const PROBLEMS_TOLD = 10;

const Input = z.object({
  query: SearchWords.describe('Words that the document would hold, in its own language'),
  limit: z.int().min(1).max(20).default(6),
});

export function searchKnowledgeTool(
  knowledge: Knowledge,
  indexer: KnowledgeIndexer,
  shelf: Shelf,
): AgentTool<typeof Input> {
  return {
    name: 'search_knowledge',
    description:
      "Searches the company's documents in knowledge/, Word, PDF and Excel files among them. It matches words, so try others, or the other language, if the first find nothing. In your answer, give the link of each hit that you use.",
    input: Input,
    async run({ query, limit }, callerLeft) {
      const hits = await knowledge.search(shelf, query, limit, callerLeft, () => indexer.wake(shelf.tenantId));
      const { isCurrent, problems } = await knowledge.standing(shelf);
      const unread = problems.slice(0, PROBLEMS_TOLD).map(({ path, problem }) => `${path}: ${PROBLEM_WORDS[problem]}`);
      const more = problems.length > PROBLEMS_TOLD ? [`And ${problems.length - PROBLEMS_TOLD} more.`] : [];
      return [
        ...hits.map(({ path, place, text, url }) =>
          section('hit', inert(text), { file: path, at: place || undefined, link: url }),
        ),
        ...(hits.length === 0 ? ['Nothing was found.'] : []),
        ...(isCurrent ? [] : ['Some files are still being read, and were not searched.']),
        ...(unread.length > 0 ? [section('not-searched', inert([...unread, ...more].join('\n')))] : []),
      ].join('\n');
    },
  };
}
