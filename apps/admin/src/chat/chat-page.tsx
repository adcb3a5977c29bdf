import { Button, Group, Select, Title, VisuallyHidden } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { type ReactNode, useEffect } from 'react';
import { Link, Redirect, useLocation, useParams } from 'wouter';
import { useBots } from '../api/pages';
import type { Bot } from '../api/types';
import { t } from '../language';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { Empty, Page } from '../ui/page';
import { Chat } from './chat';
import classes from './chat.module.css';
import { newMessageId, sendMessage } from './sending';

const LAST_BOT = 'workmate-last-bot';
const TITLE = t('Chat', '聊天');

function ChatWith({ bot, bots }: { bot: Bot; bots: Bot[] }): ReactNode {
  const [, navigate] = useLocation();
  useDocumentTitle(`${bot.name} · Workmate`);
  useEffect(() => localStorage.setItem(LAST_BOT, bot.slug), [bot.slug]);
  return (
    <div className={classes.page}>
      <Group className={classes.bar} gap="xs" wrap="nowrap">
        <VisuallyHidden>
          <Title>
            {TITLE} · {bot.name}
          </Title>
        </VisuallyHidden>
        <Select
          aria-label={t('Bot', '机器人')}
          w={220}
          mr="auto"
          searchable={bots.length > 8}
          data={bots.map(({ slug, name }) => ({ value: slug, label: name }))}
          value={bot.slug}
          onChange={(slug) => navigate(`/chat/${slug}`)}
        />
        <Button component={Link} href={`/workspaces/${bot.workspace}`} variant="default" size="xs" visibleFrom="xs">
          {t('Workspace', '工作区')}
        </Button>
        <ActionButton
          flex="none"
          label={t('New topic', '新话题')}
          run={() => sendMessage(bot.slug, { id: newMessageId(), text: '/new' })}
        />
      </Group>
      <Chat key={bot.id} bot={bot} />
    </div>
  );
}

export default function ChatPage(): ReactNode {
  const [{ bot: slug }, { can, canOnBot }] = [useParams(), useRights()];
  const bots = useBots().filter((each) => canOnBot('use', each));
  const bot = bots.find((each) => each.slug === slug);
  if (bot) return <ChatWith bot={bot} bots={bots} />;
  const usual = bots.find((each) => each.slug === localStorage.getItem(LAST_BOT)) ?? bots[0];
  if (usual && !slug) return <Redirect to={`/chat/${usual.slug}`} replace />;
  const mayCreate = can('create', 'Bot');
  return (
    <Page title={TITLE}>
      <Empty
        title={slug ? t('There is no such bot', '没有这个机器人') : t('No bot yet', '还没有机器人')}
        action={
          mayCreate &&
          !usual && (
            <Button component={Link} href="/setup">
              {t('Set one up', '开始设置')}
            </Button>
          )
        }
      >
        {!mayCreate && t('An admin can give you access to one.', '管理员可以为你开通。')}
      </Empty>
    </Page>
  );
}
