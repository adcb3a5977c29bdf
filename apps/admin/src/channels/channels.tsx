import { Group, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { api, client } from '../api/client';
import type { Bot, Channel } from '../api/types';
import { t } from '../language';
import { platformName } from '../names';
import { ActionMenu } from '../ui/actions';
import { Dialog, DialogButton } from '../ui/dialog';
import { Guarded } from '../ui/guarded';
import { Card } from '../ui/page';
import { Named } from '../ui/rows';
import { Health } from '../ui/status';
import { Connect } from './connect';
import { CredentialsForm, type Platform } from './credentials-form';
import { LiveCheck } from './live-check';
import { RoomSettingsForm } from './room-settings';

const [SECRETS, SETTINGS] = [t('Replace its secrets', '更换凭证'), t('Defaults for its groups', '各群的默认设置')];

function ChannelCard({ bot, channel }: { bot: string; channel: Channel }): ReactNode {
  const [dialog, setDialog] = useState<string>();
  const close = (): void => setDialog(undefined);
  const [params, name] = [{ path: { bot, id: channel.id } }, platformName(channel.platform)];
  return (
    <Card>
      <Group wrap="nowrap">
        <Named name={name} below={channel.appName} />
        <Health status={channel.health.status} />
        <ActionMenu
          of={name}
          actions={[
            {
              label: t('Check it again', '重新检查'),
              done: t('Checked', '已检查'),
              run: () => client.POST('/api/v1/bots/{bot}/channels/{id}/check', { params }),
            },
            ...[SETTINGS, SECRETS].map((label) => ({ label, run: () => setDialog(label) })),
            {
              label: t('Disconnect', '断开连接'),
              warning: t(
                'Its secrets are erased. Connecting the same app again brings its groups back.',
                '其凭证将被清除。重新连接同一应用即可恢复各群。',
              ),
              run: () => client.DELETE('/api/v1/bots/{bot}/channels/{id}', { params }),
            },
          ]}
        />
      </Group>
      <Guarded>
        <LiveCheck bot={bot} channel={channel} />
      </Guarded>
      {dialog && (
        <Dialog title={dialog} size="lg" onClose={close}>
          {dialog === SECRETS ? (
            <CredentialsForm bot={bot} platform={channel.platform as Platform} channel={channel} onDone={close} />
          ) : (
            <RoomSettingsForm
              own={channel.settings}
              save={(settings) =>
                client.PATCH('/api/v1/bots/{bot}/channels/{id}', { params, body: { settings } }).then(close)
              }
            />
          )}
        </Dialog>
      )}
    </Card>
  );
}

export function Channels({ bot: { slug } }: { bot: Bot }): ReactNode {
  const { items } = api.useSuspenseQuery(
    'get',
    '/api/v1/bots/{bot}/channels',
    { params: { path: { bot: slug } } },
    { refetchInterval: 3000 },
  ).data;
  if (items.length === 0)
    return (
      <Card>
        <Connect bot={slug} onDone={() => undefined} />
      </Card>
    );
  return (
    <Stack>
      {items.map((channel) => (
        <ChannelCard key={channel.id} bot={slug} channel={channel} />
      ))}
      <Group>
        <DialogButton variant="default" label={t('Connect another app', '连接另一个应用')} dialogSize="xl">
          {(close) => <Connect bot={slug} onDone={close} />}
        </DialogButton>
      </Group>
    </Stack>
  );
}
