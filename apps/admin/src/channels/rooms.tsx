import { type ReactNode, useState } from 'react';
import { client } from '../api/client';
import { usePages } from '../api/pages';
import { wordsFor } from '../api/problems';
import type { Bot, ItemOf } from '../api/types';
import { t } from '../language';
import { UNNAMED_GROUP } from '../names';
import { ActionMenu } from '../ui/actions';
import { Dialog } from '../ui/dialog';
import { Empty } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { ATTENTION, INHERITED, RoomSettingsForm } from './room-settings';

type Room = ItemOf<'/api/v1/bots/{bot}/rooms'>;

const nameOf = ({ name }: Room): string => name ?? UNNAMED_GROUP;

export function Rooms({ bot: { slug: bot } }: { bot: Bot }): ReactNode {
  const list = usePages(['rooms', bot], (query) =>
    client.GET('/api/v1/bots/{bot}/rooms', { params: { path: { bot }, query } }),
  );
  const [edited, setEdited] = useState<Room>();
  const close = (): void => setEdited(undefined);

  function menuOf(room: Room): ReactNode {
    const share = (shared: boolean) => (): Promise<unknown> =>
      client.PUT('/api/v1/bots/{bot}/rooms/{id}/sharing', { params: { path: { bot, id: room.id } }, body: { shared } });
    const sharing = room.sharedSince
      ? { label: t('Stop sharing its memory', '停止共享其记忆'), run: share(false) }
      : {
          label: t('Share its memory', '共享其记忆'),
          run: share(true),
          warning: t(
            'What the bot learns there from now on, it may use in its other chats. The group is told.',
            '机器人今后在该群了解到的内容可用于其他会话。群里会收到通知。',
          ),
        };
    return (
      <ActionMenu
        of={nameOf(room)}
        actions={[{ label: t('Settings', '设置'), run: () => setEdited(room) }, room.channelId !== null && sharing]}
      />
    );
  }

  return (
    <>
      <Rows
        label={t('Groups', '群组')}
        list={list}
        keyOf={({ id }) => id}
        empty={
          <Empty title={t('It is in no group yet', '还没有加入任何群')}>
            {t(
              'Add the bot to a group on its platform, and the group appears here.',
              '在聊天平台上把机器人加入群后，该群就会出现在这里。',
            )}
          </Empty>
        }
        columns={[
          {
            title: t('Group', '群'),
            width: '2fr',
            cell: (room) => (
              <Named
                name={nameOf(room)}
                below={room.problem && wordsFor(room.problem)}
                href={`/conversations/${room.id}`}
              />
            ),
          },
          {
            title: t('It answers', '何时回答'),
            width: '1.4fr',
            cell: ({ settings }) => <Quiet>{settings.attention ? ATTENTION[settings.attention] : INHERITED}</Quiet>,
          },
          {
            title: t('Memory', '记忆'),
            isWide: true,
            cell: ({ sharedSince }) => <Quiet>{sharedSince ? t('Shared', '已共享') : INHERITED}</Quiet>,
          },
          { width: '28px', cell: menuOf },
        ]}
      />
      {edited && (
        <Dialog title={nameOf(edited)} size="lg" onClose={close}>
          <RoomSettingsForm
            own={edited.settings}
            save={(settings) =>
              client
                .PATCH('/api/v1/bots/{bot}/rooms/{id}', {
                  params: { path: { bot, id: edited.id } },
                  body: { settings },
                })
                .then(close)
            }
          />
        </Dialog>
      )}
    </>
  );
}
