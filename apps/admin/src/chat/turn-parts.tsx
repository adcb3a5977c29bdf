import { ActionIcon, Anchor, Group, Loader, Stack, Text } from '@mantine/core';
import { ThumbsDown, ThumbsUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, client } from '../api/client';
import type { Turn } from '../api/types';
import { duration, several } from '../format';
import { t } from '../language';
import { ActionButton, useWork } from '../ui/actions';
import { Fold } from '../ui/fold';
import { Markdown } from '../ui/markdown';
import { Status, TurnStatus } from '../ui/status';
import { ChangesCard } from './changes-card';
import { Files } from './files';
import { useLiveTurn } from './live-turn';
import { Panel } from './panel';
import { Questions } from './questions';
import { type Say, useStanding } from './standing';

interface Props {
  turn: Turn;
  say?: Say | undefined;
}

const LIVE_TOOLS = 6;
const REVIEW_SECONDS = 20;

export function LiveTurn({ turn, say }: Props): ReactNode {
  const { view, text, isCutOff } = useLiveTurn(turn.id);
  const { isRequester, maintains } = useStanding(turn);
  const status = view?.status ?? turn.status;
  return (
    <Stack gap="sm">
      {view && <Panel view={view} mostTools={LIVE_TOOLS} />}
      {text ? (
        <div aria-busy>
          <Markdown text={text} />
        </div>
      ) : (
        view?.thought && <Text c="dimmed">{view.thought}</Text>
      )}
      <Questions turn={turn} questions={view?.questions ?? turn.questions} say={say} />
      <Group gap="sm">
        {isCutOff ? (
          <Status tone="warning">{t('Reconnecting. The work goes on.', '正在重新连接，任务仍在继续。')}</Status>
        ) : (
          <TurnStatus status={status} />
        )}
        {status === 'running' && !isCutOff && <Loader size={14} type="dots" color="gray" />}
        {(isRequester || maintains) && (
          <ActionButton
            label={t('Stop', '停止')}
            run={() => client.POST('/api/v1/turns/{id}/stop', { params: { path: { id: turn.id } } })}
          />
        )}
      </Group>
    </Stack>
  );
}

const PastPanel = ({ id }: { id: string }): ReactNode => (
  <Panel
    view={api.useSuspenseQuery('get', '/api/v1/turns/{id}/view', { params: { path: { id } } }).data}
    mostTools={Infinity}
  />
);

/** The review ends a little after its turn. No action waits for this long question, and its answer is not kept. */
export function Remembered({ turn: { id, bot } }: Props): ReactNode {
  const { data } = api.useQuery(
    'get',
    '/api/v1/turns/{id}/memory',
    { params: { path: { id }, query: { wait: REVIEW_SECONDS } } },
    { meta: { isSettled: true }, gcTime: 0, refetchInterval: ({ state }) => state.data?.isReviewed === false && 1000 },
  );
  return data?.items.map(({ entryId, text, isLive }) => (
    <Anchor key={entryId + text} component={Link} href={`/bots/${bot}/memory`} size="xs" c="dimmed">
      {isLive ? t('Remembered: ', '已记住：') : t('Forgotten: ', '已忘记：')}
      {text}
    </Anchor>
  ));
}

function Thumbs({ turn: { id, rating } }: Props): ReactNode {
  const { follow } = useWork();
  const thumbs = [
    ['up', ThumbsUp, t('A good answer', '回答得好')],
    ['down', ThumbsDown, t('A bad answer', '回答得不好')],
  ] as const;
  return (
    <Group gap={0}>
      {thumbs.map(([direction, Icon, label]) => (
        <ActionIcon
          key={direction}
          aria-label={label}
          aria-pressed={rating === direction}
          c={rating === direction ? undefined : 'dimmed'}
          onClick={() =>
            follow(
              client.PUT('/api/v1/turns/{id}/feedback', {
                params: { path: { id } },
                body: { rating: rating === direction ? null : direction },
              }),
            )
          }
        >
          <Icon fill={rating === direction ? 'currentColor' : 'none'} />
        </ActionIcon>
      ))}
    </Group>
  );
}

/** For a turn that its requester has stopped, undone or given a thumb down. */
function OfferToShare({ turn: { id } }: Props): ReactNode {
  const params = { path: { id } };
  const state = api.useQuery('get', '/api/v1/turns/{id}/sharing', { params }).data?.state;
  if (state !== 'private' && state !== 'shared') return null;
  return (
    <ActionButton
      label={
        state === 'shared'
          ? t('Stop sharing', '不再分享')
          : t('Share, so that it can learn from this', '分享，让它从中学习')
      }
      run={() => client.PUT('/api/v1/turns/{id}/sharing', { params, body: { isShared: state !== 'shared' } })}
    />
  );
}

/** What stands under a turn's answer. */
export function TurnEnd({ turn, say }: Props): ReactNode {
  const { id, status, steps, changes, createdAt, endedAt } = turn;
  const { isRequester } = useStanding(turn);
  const isRegretted = turn.rating === 'down' || status === 'cancelled' || changes?.state === 'undone';
  return (
    <>
      <Files conversationId={turn.conversationId} files={turn.files} />
      {changes && <ChangesCard turn={turn} changes={changes} />}
      <Questions turn={turn} questions={turn.questions} say={say} />
      {steps > 0 && (
        <Text size="xs" component="div">
          <Fold isLazy label={several(steps, 'step', '个步骤')}>
            <PastPanel id={id} />
          </Fold>
        </Text>
      )}
      <Group gap="sm">
        {status !== 'done' && (
          <Text size="xs">
            <TurnStatus status={status} />
          </Text>
        )}
        {say && status === 'done' && <Thumbs turn={turn} />}
        {isRequester && isRegretted && <OfferToShare turn={turn} />}
        <Anchor component={Link} href={`/turns/${id}`} size="xs" c="dimmed">
          {t('Timeline', '时间线')}
          {endedAt && ` · ${duration(Date.parse(endedAt) - Date.parse(createdAt))}`}
        </Anchor>
      </Group>
    </>
  );
}
