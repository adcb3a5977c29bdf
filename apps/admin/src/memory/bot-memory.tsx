import { Checkbox, Group, Progress, Select, Stack, Text } from '@mantine/core';
import { type ReactNode, useDeferredValue, useState } from 'react';
import { api, client } from '../api/client';
import { useAll } from '../api/pages';
import type { Bot, Entry, Got } from '../api/types';
import { count } from '../format';
import { t } from '../language';
import { conversationName, SCOPES } from '../names';
import { useRights } from '../session/session';
import type { Action } from '../ui/actions';
import { Dialog, DialogButton } from '../ui/dialog';
import { Lines, Section } from '../ui/page';
import { EntryForm, EntryHistory } from './entry-dialogs';
import { EntryLine, ERASING } from './entry-line';

interface ScopeProps {
  bot: Bot;
  room: string | undefined;
  fullness: Got<'/api/v1/bots/{bot}/memory'>['scopes'][number];
  entries: Entry[];
}

function Scope({ bot, room, fullness: { scope, characters, limit, mayChange }, entries }: ScopeProps): ReactNode {
  const [opened, setOpened] = useState<{ entry: Entry; isHistory: boolean }>();
  const close = (): void => setOpened(undefined);
  const maintains = useRights().canOnBot('update', bot);
  const mayErase = scope === 'room' ? maintains : mayChange;
  const pathOf = ({ id }: Entry): { bot: string; id: string } => ({ bot: bot.slug, id });
  const change = (entry: Entry, body: { text?: string; pinned?: boolean }): Promise<void> =>
    client.PATCH('/api/v1/bots/{bot}/memory/{id}', { params: { path: pathOf(entry) }, body }).then(close);
  const add = (text: string): Promise<unknown> =>
    client.POST('/api/v1/bots/{bot}/memory', {
      params: { path: { bot: bot.slug } },
      body: { scope, text, room: scope === 'room' ? room : undefined },
    });

  function actionsOf(entry: Entry): (Action | false)[] {
    const [params, isChangeable] = [{ path: pathOf(entry) }, mayChange && !entry.dropped];
    return [
      isChangeable && { label: t('Edit', '编辑'), run: () => setOpened({ entry, isHistory: false }) },
      isChangeable && {
        label: entry.pinned ? t('Unpin', '取消置顶') : t('Pin', '置顶'),
        run: () => change(entry, { pinned: !entry.pinned }),
      },
      { label: t('History', '历史'), run: () => setOpened({ entry, isHistory: true }) },
      isChangeable && {
        label: t('Drop', '移除'),
        done: t('Dropped. Its history can bring it back.', '已移除，可在历史中恢复。'),
        run: () => client.DELETE('/api/v1/bots/{bot}/memory/{id}', { params }),
      },
      mayErase && {
        label: t('Erase', '抹除'),
        warning: ERASING,
        run: () => client.POST('/api/v1/bots/{bot}/memory/{id}/erase', { params, body: { confirm: true } }),
      },
    ];
  }

  const used = t(
    `${count(characters)} of ${count(limit)} characters`,
    `已用 ${count(characters)} / ${count(limit)} 字`,
  );
  const tools = (
    <Group>
      <Stack gap={4} w={170}>
        <Text size="xs" c="dimmed">
          {used}
        </Text>
        <Progress
          size={4}
          value={Math.min(100, (100 * characters) / limit)}
          color={characters > 0.9 * limit ? 'orange' : undefined}
          aria-label={used}
        />
      </Stack>
      {mayChange && (
        <DialogButton variant="default" size="xs" label={t('Add', '添加')} title={SCOPES[scope].name}>
          {(done) => <EntryForm text="" save={(text) => add(text).then(done)} />}
        </DialogButton>
      )}
    </Group>
  );
  return (
    <Section title={SCOPES[scope].name} about={SCOPES[scope].about} actions={tools}>
      <Lines>
        {entries.map((entry) => (
          <EntryLine key={entry.id} entry={entry} actions={actionsOf(entry)} />
        ))}
        {entries.length === 0 && <Text c="dimmed">{t('Nothing here.', '暂无内容。')}</Text>}
      </Lines>
      {opened && (
        <Dialog title={`#${opened.entry.number}`} size="lg" onClose={close}>
          {opened.isHistory ? (
            <EntryHistory path={pathOf(opened.entry)} mayChange={mayChange} />
          ) : (
            <EntryForm text={opened.entry.text} save={(text) => change(opened.entry, { text })} />
          )}
        </Dialog>
      )}
    </Section>
  );
}

export function BotMemory({ bot }: { bot: Bot }): ReactNode {
  const groups = useAll(['groups', bot.id], (page) =>
    client.GET('/api/v1/conversations', {
      params: { query: { ...page, bot: bot.slug, kind: 'group', threads: 'false' } },
    }),
  );
  const [chosen, setChosen] = useState({ room: '', showsDropped: false });
  const shown = useDeferredValue(chosen);
  const query = { room: shown.room || undefined, dropped: String(shown.showsDropped) };
  const { items, scopes } = api.useSuspenseQuery('get', '/api/v1/bots/{bot}/memory', {
    params: { path: { bot: bot.slug }, query },
  }).data;
  return (
    <>
      <Group align="flex-end" justify="space-between">
        <Select
          w={300}
          searchable
          limit={100}
          label={t('What it knows in', '查看它在哪里的记忆')}
          value={chosen.room}
          onChange={(value) => setChosen({ ...chosen, room: value ?? '' })}
          data={[
            { value: '', label: t('Your direct chats', '你的私聊') },
            ...groups.map((group) => ({ value: group.id, label: conversationName(group) })),
          ]}
        />
        <Checkbox
          label={t('Show dropped entries', '查看已移除的条目')}
          checked={chosen.showsDropped}
          onChange={(event) => setChosen({ ...chosen, showsDropped: event.target.checked })}
        />
      </Group>
      {scopes.map((fullness) => (
        <Scope
          key={fullness.scope}
          bot={bot}
          room={query.room}
          fullness={fullness}
          entries={items.filter(({ scope }) => scope === fullness.scope)}
        />
      ))}
    </>
  );
}
