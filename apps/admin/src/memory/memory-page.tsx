import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, client } from '../api/client';
import { useBots } from '../api/pages';
import type { Entry } from '../api/types';
import { t } from '../language';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { Empty, Lines, Page, Section } from '../ui/page';
import { EntryLine, ERASING } from './entry-line';

const erase = ({ id }: Entry): Promise<unknown> =>
  client.POST('/api/v1/me/memory/{id}/erase', { params: { path: { id } }, body: { confirm: true } });
const drop = ({ id }: Entry): Promise<unknown> => client.DELETE('/api/v1/me/memory/{id}', { params: { path: { id } } });

/** Erasing one entry can take others from the same words with it, so the list is read anew each time. */
async function eraseAll(): Promise<void> {
  const next = (await client.GET('/api/v1/me/memory')).data?.items.find(({ scope }) => scope === 'person');
  if (next) await erase(next).then(eraseAll);
}

function Entries({ entries, mayErase }: { entries: Entry[]; mayErase: boolean }): ReactNode {
  return (
    <Lines>
      {entries.map((entry) => (
        <EntryLine
          key={entry.id}
          entry={entry}
          actions={[
            !entry.dropped && { label: t('Drop', '移除'), run: () => drop(entry) },
            mayErase && { label: t('Erase', '抹除'), warning: ERASING, run: () => erase(entry) },
          ]}
        />
      ))}
    </Lines>
  );
}

export default function MemoryPage(): ReactNode {
  const { can, canOnBot } = useRights();
  const bots = useBots().filter((bot) => canOnBot('use', bot));
  const { items } = api.useSuspenseQuery('get', '/api/v1/me/memory').data;
  const { own, shared } = Object.groupBy(items, ({ scope }) => (scope === 'person' ? 'own' : 'shared'));
  const all = (
    <ActionButton
      label={t('Erase all', '全部抹除')}
      run={eraseAll}
      warning={t(
        'All these entries are erased for good, with the messages that they came from and the logs that have seen them.',
        '这些记忆及其来源消息、含有它们的日志都将被永久抹除，无法恢复。',
      )}
    />
  );
  return (
    <Page
      title={t('Memory', '记忆')}
      about={t(
        'What bots remember, each line with the words that it came from.',
        '机器人记住的内容，每一条都可追溯到原话。',
      )}
    >
      <Section title={t('By bot', '按机器人查看')}>
        <Group gap="xs">
          {bots.map(({ slug, name }) => (
            <Button key={slug} component={Link} href={`/bots/${slug}/memory`} variant="default">
              {name}
            </Button>
          ))}
          {bots.length === 0 && <Text c="dimmed">{t('No bot yet', '还没有机器人')}</Text>}
        </Group>
      </Section>
      <Section
        title={t('About you', '关于你')}
        about={t('From your direct chats, and used only there.', '来自你的私聊，也只在私聊中使用。')}
        actions={own && all}
      >
        {own ? (
          <Entries entries={own} mayErase />
        ) : (
          <Empty title={t('Nothing is remembered about you', '还没有关于你的记忆')}>
            {t('Tell a bot how you like to work, and it appears here.', '告诉机器人你的工作习惯，就会出现在这里。')}
          </Empty>
        )}
      </Section>
      {shared && (
        <Section
          title={t('From your words, for others too', '源于你的话、他人也可见的记忆')}
          about={t('You can drop these. An admin can erase them.', '你可以移除这些条目，管理员可以将其抹除。')}
        >
          <Entries entries={shared} mayErase={can('update', 'Company')} />
        </Section>
      )}
    </Page>
  );
}
