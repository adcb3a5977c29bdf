import { Anchor, Group, NumberInput, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { answerOf, api, client } from '../api/client';
import { useBots } from '../api/pages';
import type { Turn } from '../api/types';
import { t } from '../language';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Form } from '../ui/form';
import { Lines, Section } from '../ui/page';
import { Time } from '../ui/status';
import { CheckForm } from './check-form';
import { Outcome, titleOf, whileUnderWay } from './outcome';

const SHOWN = 10;

function WhatIfForm({ latest, play }: { latest: number; play: (revision: number) => Promise<void> }): ReactNode {
  const form = useForm({ initialValues: { revision: latest } });
  return (
    <Form form={form} label={t('Replay', '重放')} submit={({ revision }) => play(revision)}>
      <Text>
        {t(
          'The model is asked again, which is billed. Nothing is posted, saved or remembered.',
          '将再次调用模型并计费。不会发送、保存或记住任何内容。',
        )}
      </Text>
      <NumberInput
        label={t('Revision', '版本')}
        min={1}
        max={latest}
        allowDecimal={false}
        {...form.getInputProps('revision')}
      />
    </Form>
  );
}

export function Replays({ turn }: { turn: Turn }): ReactNode {
  const path = { id: turn.id };
  const { items } = api.useSuspenseQuery(
    'get',
    '/api/v1/turns/{id}/replays',
    { params: { path, query: { limit: SHOWN } } },
    { refetchInterval: ({ state }) => whileUnderWay(state.data?.items) },
  ).data;
  const [bot, { canOnBot }, [, go]] = [useBots().find(({ slug }) => slug === turn.bot), useRights(), useLocation()];
  async function play(revision?: number): Promise<void> {
    const { id } = await answerOf(client.POST('/api/v1/turns/{id}/replays', { params: { path }, body: { revision } }));
    go(`/replays/${id}`);
  }
  const actions = (
    <Group gap="xs">
      <ActionButton label={t('Replay exactly', '精确重放')} run={() => play()} />
      {bot && canOnBot('update', bot) && (
        <>
          <DialogButton variant="default" size="xs" label={t('Try another revision', '换个版本试试')}>
            {() => <WhatIfForm latest={bot.revision} play={play} />}
          </DialogButton>
          <DialogButton variant="default" size="xs" dialogSize="lg" label={t('Save as a check', '保存为检查')}>
            {(close) => <CheckForm turn={turn} onDone={close} />}
          </DialogButton>
        </>
      )}
    </Group>
  );
  return (
    <Section title={t('Replays', '重放')} actions={actions}>
      {items.length > 0 && (
        <Lines>
          {items.map((replay) => (
            <Group key={replay.id} justify="space-between">
              <Anchor component={Link} href={`/replays/${replay.id}`}>
                {titleOf(replay)} · <Time at={replay.createdAt} />
              </Anchor>
              <Outcome replay={replay} />
            </Group>
          ))}
        </Lines>
      )}
    </Section>
  );
}
