import { Group, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { answerOf, api, client } from '../api/client';
import type { Bot, ItemOf } from '../api/types';
import { t } from '../language';
import { useMe, useRights } from '../session/session';
import { ActionButton, ActionMenu } from '../ui/actions';
import { Copyable } from '../ui/code';
import { Dialog } from '../ui/dialog';
import { Empty, Lines, Section } from '../ui/page';
import { Status } from '../ui/status';

type Connector = ItemOf<'/api/v1/bots/{bot}/connectors'>;

const LOOK_EVERY_MS = 3000;

function AddButton({ bot }: { bot: Bot }): ReactNode {
  const [command, setCommand] = useState<string>();
  const label = t('Add my agent', '添加我的智能体');
  async function add(): Promise<void> {
    setCommand(
      (await answerOf(client.POST('/api/v1/bots/{bot}/connectors', { params: { path: { bot: bot.slug } } }))).command,
    );
  }
  return (
    <>
      <ActionButton label={label} run={add} />
      {command && (
        <Dialog title={label} size="xl" onClose={() => setCommand(undefined)}>
          <Stack>
            <Copyable
              label={t('Run this on your machine', '在你的电脑上运行')}
              value={command}
              about={t('The code works once, within 30 minutes.', '其中的验证码只能使用一次，30 分钟内有效。')}
            />
            <Text size="sm" c="dimmed">
              {t(
                'It needs Workmate installed there, and finds your agent. Only you can set that to work, and it asks you before all but safe commands. Add --help to see how to choose a folder, a tier or a container.',
                '那台电脑上须装有 Workmate，它会自动找到你的智能体。只有你能让它工作，除安全命令外它都会先征求你的同意。加上 --help 可了解如何指定文件夹、权限级别或容器。',
              )}
            </Text>
          </Stack>
        </Dialog>
      )}
    </>
  );
}

function Line({ bot, connector }: { bot: Bot; connector: Connector }): ReactNode {
  const { id, runtime, description, ownerId, ownerName, isShared, isSeated, isOnline } = connector;
  const [isOwn, maintains] = [useMe().id === ownerId, useRights().canOnBot('update', bot)];
  const params = { path: { id } };
  const facts = [
    description?.agent,
    ownerName,
    description?.tier,
    description?.login === 'own' && t('own login, not metered', '使用本人账号，不计费'),
    isShared ? t('open to all who use the bot', '对所有使用者开放') : t('only for its owner', '仅限本人'),
    isSeated ? t('in use', '使用中') : t('not in use', '未使用'),
  ];
  const actions = [
    maintains &&
      !isSeated && {
        label: t('Use it for this bot', '用于这个机器人'),
        run: () => client.PATCH('/api/v1/bots/{bot}', { params: { path: { bot: bot.slug } }, body: { runtime } }),
      },
    isOwn && {
      label: isShared ? t('Keep it to myself', '改为仅限本人') : t('Open it to others', '对他人开放'),
      ...(!isShared && {
        warning: t(
          'All who may use the bot can then set your machine to work.',
          '之后所有能使用这个机器人的人都可以让你的电脑工作。',
        ),
      }),
      run: () => client.PATCH('/api/v1/connectors/{id}', { params, body: { isShared: !isShared } }),
    },
    (isOwn || maintains) && {
      label: t('Revoke', '撤销'),
      warning: t(
        'It is cut off at once, and needs a new code to come back.',
        '连接会立即断开，再次连接需要新的验证码。',
      ),
      run: () => client.DELETE('/api/v1/connectors/{id}', { params }),
    },
  ].filter((action) => action !== false);
  return (
    <Group wrap="nowrap">
      <Stack gap={0} flex={1} miw={0}>
        <Text fw={500}>{description?.machine}</Text>
        <Text size="xs" c="dimmed">
          {facts.filter(Boolean).join(' · ')}
        </Text>
      </Stack>
      <Status tone={isOnline ? 'good' : 'warning'}>{isOnline ? t('Online', '在线') : t('Offline', '离线')}</Status>
      {actions.length > 0 && <ActionMenu of={description?.machine ?? ''} actions={actions} />}
    </Group>
  );
}

export default function Connectors({ bot }: { bot: Bot }): ReactNode {
  const request = { params: { path: { bot: bot.slug } } };
  const { items } = api.useSuspenseQuery('get', '/api/v1/bots/{bot}/connectors', request, {
    refetchInterval: LOOK_EVERY_MS,
  }).data;
  return (
    <Section
      title={t("Agents on people's machines", '个人电脑上的智能体')}
      about={t(
        'The bot can work through one, in place of its sandbox.',
        '机器人可以改用其中之一来工作，而不使用沙箱。',
      )}
      actions={useRights().canOnBot('use', bot) && <AddButton bot={bot} />}
    >
      {items.length === 0 ? (
        <Empty title={t('No agent is connected', '还没有连接智能体')} />
      ) : (
        <Lines>
          {items.map((connector) => (
            <Line key={connector.id} bot={bot} connector={connector} />
          ))}
        </Lines>
      )}
    </Section>
  );
}
