import { SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { api } from '../api/client';
import { wordsFor } from '../api/problems';
import type { Replay } from '../api/types';
import { asText } from '../conversations/moments';
import { fullTime, money, several } from '../format';
import { t } from '../language';
import { Code } from '../ui/code';
import { Diff } from '../ui/diff';
import { Fold } from '../ui/fold';
import { Loading } from '../ui/guarded';
import { Markdown } from '../ui/markdown';
import { Card, Empty, Page, Section } from '../ui/page';
import { Notice } from '../ui/status';
import { isUnderWay, Outcome, titleOf, whileUnderWay } from './outcome';

function useReplay(id: string): Replay {
  return api.useSuspenseQuery(
    'get',
    '/api/v1/replays/{id}',
    { params: { path: { id } } },
    { refetchInterval: ({ state }) => whileUnderWay([state.data]) },
  ).data;
}

function Side({ title, performance }: { title: string; performance: Replay['replayed'] }): ReactNode {
  if (!performance) return null;
  const { reply, error, steps, diff, cost } = performance;
  return (
    <Stack miw={0}>
      <Section title={title} about={`${several(steps.length, 'step', '个步骤')} · ${money(cost)}`}>
        {error && <Notice tone="bad">{wordsFor(error)}</Notice>}
        <Card>{reply ? <Markdown text={reply} /> : <Text c="dimmed">{t('No reply', '没有回复')}</Text>}</Card>
        {steps.length > 0 && (
          <Card isTight>
            {steps.map((step, place) => (
              <Fold
                key={place}
                isLazy
                label={`${place + 1}. ${[...new Set([step.tool, step.title])].join(' · ').slice(0, 80)}${step.status === 'failed' ? t(' (failed)', '（失败）') : ''}`}
              >
                <Code>{asText(step.input)}</Code>
                {step.output && <Code>{step.output}</Code>}
              </Fold>
            ))}
          </Card>
        )}
        {diff ? <Diff diff={diff} /> : <Text c="dimmed">{t('No file changed.', '没有文件改动。')}</Text>}
      </Section>
    </Stack>
  );
}

function Findings({
  replay: { differences = [], refusals = [], warnings = [], reasons = [], met = [], isExact },
}: {
  replay: Replay;
}): ReactNode {
  return (
    <>
      {differences.map(({ message, recorded, replayed }, place) => (
        <Notice key={place} tone="warning">
          <Stack gap="xs">
            {message}
            {[recorded, replayed].map((text, side) => text && <Code key={side}>{text}</Code>)}
          </Stack>
        </Notice>
      ))}
      {reasons.map((reason, place) => (
        <Notice key={place} tone={met[place] ? 'good' : 'bad'}>
          {reason}
        </Notice>
      ))}
      {[
        ...(isExact
          ? []
          : refusals.map(
              (refusal) => t('Refused, as the record has no answer: ', '记录中没有答案，已拒绝：') + refusal,
            )),
        ...warnings,
      ].map((text, place) => (
        <Notice key={place} tone="plain">
          {text}
        </Notice>
      ))}
    </>
  );
}

/** Beside its turn, or beside another replay of that. */
export default function ReplayPage(): ReactNode {
  const { id = '', beside } = useParams();
  const [replay, other] = [useReplay(id), useReplay(beside ?? id)];
  return (
    <Page
      title={titleOf(replay)}
      about={fullTime(replay.createdAt)}
      actions={<Outcome replay={replay} />}
      parent={{ href: `/turns/${replay.turnId}`, label: t('Its turn', '原任务') }}
    >
      {isUnderWay(replay) && <Loading />}
      {replay.error && <Notice tone="bad">{wordsFor(replay.error)}</Notice>}
      {replay.status === 'done' && !replay.replayed && (
        <Empty title={t('Its report has been erased, or is not yours to read', '报告已被抹除，或你无权查看')} />
      )}
      <Findings replay={replay} />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        {beside ? (
          <Side title={titleOf(other)} performance={other.replayed} />
        ) : (
          <Side title={t('As it went', '当时')} performance={replay.original} />
        )}
        <Side title={titleOf(replay)} performance={replay.replayed} />
      </SimpleGrid>
    </Page>
  );
}
