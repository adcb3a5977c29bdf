import { Button, Stack, Text } from '@mantine/core';
import { useSuspenseInfiniteQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import { answerOf, client } from '../api/client';
import { useBotName } from '../api/pages';
import { t } from '../language';
import { Files } from './files';
import { MessageView } from './message';
import type { Say } from './standing';
import { LiveTurn, Remembered, TurnEnd } from './turn-parts';

const PAGE = 40;
/** A browser opens only six connections to one server. */
const LIVE_AT_ONCE = 2;
/** For what is said elsewhere: in another tab, or on a platform. */
const LOOK_AGAIN_MS = 10_000;

interface Props {
  conversationId: string;
  /** Missing where the reader only reads. */
  say?: Say;
  wanted?: { id: string; quote: string };
}

export function Transcript({ conversationId: id, say, wanted }: Props): ReactNode {
  const { data, hasNextPage, fetchNextPage, isFetchingNextPage } = useSuspenseInfiniteQuery({
    queryKey: ['transcript', id, wanted?.id],
    queryFn: ({ pageParam: after }) =>
      answerOf(
        client.GET('/api/v1/conversations/{id}/messages', {
          params: { path: { id }, query: { after, around: wanted?.id, limit: PAGE } },
        }),
      ),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next ?? undefined,
    refetchInterval: ({ state }) => state.data?.pages.length === 1 && LOOK_AGAIN_MS,
  });
  const botName = useBotName();
  const messages = data.pages.flatMap(({ items }) => items).toReversed();
  const turns = new Map(
    data.pages
      .toReversed()
      .flatMap((page) => page.turns)
      .map((turn) => [turn.id, turn]),
  );
  const lastOfTurn = new Map(
    messages.filter(({ kind }) => kind !== 'observe').map((message) => [message.turnId, message.id]),
  );
  const open = [...turns.values()].filter(({ endedAt }) => !endedAt);
  const newest = messages.at(-1);
  const heldByColleagues = [...turns.values()].filter(
    ({ endedAt, conversationId }) => endedAt && conversationId !== id,
  );

  return (
    <Stack gap="lg" role="log" aria-label={t('Messages', '消息')}>
      {hasNextPage && (
        <Button variant="default" size="xs" mx="auto" loading={isFetchingNextPage} onClick={() => void fetchNextPage()}>
          {t('Show earlier messages', '显示更早的消息')}
        </Button>
      )}
      {messages.map((message) => {
        const turn = turns.get(message.turnId ?? '');
        const end = turn?.endedAt && lastOfTurn.get(turn.id) === message.id && (
          <>
            <TurnEnd turn={turn} say={say} />
            {say && message === newest && <Remembered turn={turn} />}
          </>
        );
        const isRequest = message.kind === 'trigger';
        return (
          <Fragment key={message.id}>
            <MessageView
              message={message}
              isOwnChat={say !== undefined}
              quote={message.id === wanted?.id ? wanted.quote : undefined}
            >
              <Files conversationId={id} files={message.attachments} />
              {!isRequest && end}
            </MessageView>
            {isRequest && end && <Stack gap={6}>{end}</Stack>}
          </Fragment>
        );
      })}
      {heldByColleagues.map((turn) => (
        <TurnEnd key={turn.id} turn={turn} say={say} />
      ))}
      {open.slice(0, LIVE_AT_ONCE).map((turn) => (
        <Stack key={turn.id} gap={6}>
          {turn.conversationId !== id && (
            <Text size="xs" fw={600}>
              {botName(turn.bot)}
            </Text>
          )}
          <LiveTurn turn={turn} say={say} />
        </Stack>
      ))}
      {data.pages[0]?.hasNewer && (
        <Button component={Link} href={`/conversations/${id}`} variant="default" size="xs" mx="auto">
          {t('Go to the latest messages', '跳到最新消息')}
        </Button>
      )}
    </Stack>
  );
}
