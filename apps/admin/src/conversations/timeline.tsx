import { Button, Group, Slider, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { client } from '../api/client';
import { useAll } from '../api/pages';
import { duration } from '../format';
import { t } from '../language';
import { Fold } from '../ui/fold';
import { Guarded } from '../ui/guarded';
import { Card, Lines } from '../ui/page';
import { describe, type TurnRecord } from './moment-words';
import { type Moment, momentsOf } from './moments';

/** What its replays have added to the log is shown with them. */
function useMoments({ id }: TurnRecord): Moment[] {
  const events = useAll(['events', id], (page) =>
    client.GET('/api/v1/turns/{id}/events', { params: { path: { id }, query: { ...page, brief: 'true' } } }),
  );
  return momentsOf(
    events.filter(
      ({ type, data }) => type !== 'replayed' && data.purpose !== 'replay' && data.purpose !== 'reflection',
    ),
  );
}

/** One moment at a time. */
export function Player({ turn }: { turn: TurnRecord }): ReactNode {
  const moments = useMoments(turn);
  const [place, setPlace] = useState(0);
  const moment = moments[place];
  if (!moment) return <Text c="dimmed">{t('It has not begun.', '尚未开始。')}</Text>;
  const { title, note, detail } = describe(moment, turn);
  return (
    <Card>
      <Group wrap="nowrap">
        <Button variant="default" size="xs" flex="none" disabled={place === 0} onClick={() => setPlace(place - 1)}>
          {t('Back', '上一步')}
        </Button>
        <Slider
          flex={1}
          max={moments.length - 1}
          value={place}
          onChange={setPlace}
          label={null}
          thumbLabel={t('Moment', '时刻')}
        />
        <Button size="xs" flex="none" disabled={place === moments.length - 1} onClick={() => setPlace(place + 1)}>
          {t('Next', '下一步')}
        </Button>
      </Group>
      <div aria-live="polite">
        <Text size="xs" c="dimmed">
          {place + 1} / {moments.length} · {duration(Date.parse(moment.at) - Date.parse(turn.createdAt))}
        </Text>
        <Text fw={500}>{title}</Text>
        {moment.kind !== 'said' && moment.kind !== 'thought' && <Text c="dimmed">{note}</Text>}
      </div>
      <Guarded key={moment.id}>{detail}</Guarded>
    </Card>
  );
}

export function Timeline({ turn }: { turn: TurnRecord }): ReactNode {
  const moments = useMoments(turn);
  return (
    <Lines>
      {moments.map((moment) => {
        const { title, note, detail } = describe(moment, turn);
        const label = (
          <>
            <Text span c="var(--mantine-color-text)" fw={500}>
              {title}
            </Text>{' '}
            {note && note.length > 110 ? `${note.slice(0, 110)}…` : note}
          </>
        );
        return (
          <Group key={moment.id} wrap="nowrap" align="baseline" gap="sm" py={8}>
            <Text size="xs" c="dimmed" w={52} ta="right" flex="none">
              {duration(Date.parse(moment.at) - Date.parse(turn.createdAt))}
            </Text>
            <div style={{ flex: 1, minWidth: 0 }}>
              <Fold isLazy label={label}>
                {detail}
              </Fold>
            </div>
          </Group>
        );
      })}
      {moments.length === 0 && <Text c="dimmed">{t('It has not begun.', '尚未开始。')}</Text>}
    </Lines>
  );
}
