import { keepPreviousData, useInfiniteQuery, useSuspenseQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { answerOf, client } from './client';
import type { Bot, ItemOf, Provider, Workspace } from './types';

interface Page<Item> {
  items: Item[];
  next: string | null;
}

type FetchPage<Item> = (query: { after: string | undefined; limit: number }) => Promise<{ data?: Page<Item> }>;

export interface List<Item> {
  /** Undefined until the first page has come. */
  items: Item[] | undefined;
  /** Asks for the next page, where there is one and it is not on its way. */
  more?: (() => void) | undefined;
  hasMore?: boolean;
  /** Set where the next page could not be had. */
  retry?: (() => void) | undefined;
}

/** A list that grows as it is scrolled. */
export function usePages<Item>(key: unknown[], fetchPage: FetchPage<Item>, limit = 200): List<Item> {
  const {
    data,
    hasNextPage,
    isFetching,
    isFetchNextPageError: hasFailed,
    fetchNextPage,
  } = useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam }) => answerOf(fetchPage({ after: pageParam, limit })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next ?? undefined,
    placeholderData: keepPreviousData,
    throwOnError: (_error, { state }) => state.data === undefined,
  });
  const items = useMemo(() => data?.pages.flatMap((page) => page.items), [data]);
  const next = hasNextPage && !isFetching ? (): void => void fetchNextPage() : undefined;
  return { items, hasMore: hasNextPage, ...(hasFailed ? { retry: next } : { more: next }) };
}

/** For what is needed as a whole, as the options of a select are. */
export function useAll<Item>(key: unknown[], fetchPage: FetchPage<Item>): Item[] {
  return useSuspenseQuery({
    queryKey: ['all', ...key],
    async queryFn() {
      const items: Item[] = [];
      for (let after: string | null | undefined; after !== null;) {
        const page: Page<Item> = await answerOf(fetchPage({ after, limit: 1000 }));
        items.push(...page.items);
        after = page.next;
      }
      return items;
    },
  }).data;
}

export const useBots = (): Bot[] => useAll(['bots'], (query) => client.GET('/api/v1/bots', { params: { query } }));

export const useProviders = (): Provider[] =>
  useAll(['providers'], (query) => client.GET('/api/v1/providers', { params: { query } }));

/** The operator's, which the company may use. */
export const useOffered = (): ItemOf<'/api/v1/providers/offered'>[] =>
  useAll(['offered'], () => client.GET('/api/v1/providers/offered'));

export const useWorkspaces = (): Workspace[] =>
  useAll(['workspaces'], (query) => client.GET('/api/v1/workspaces', { params: { query } }));

/** Gives a bot's name for its slug. */
export function useBotName(): (slug: string) => string {
  const bots = useBots();
  return (slug) => bots.find((bot) => bot.slug === slug)?.name ?? slug;
}
