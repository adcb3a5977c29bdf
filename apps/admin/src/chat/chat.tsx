import { Stack, Text } from '@mantine/core';
import { type ReactNode, useEffect, useRef } from 'react';
import { api } from '../api/client';
import type { Bot } from '../api/types';
import { t } from '../language';
import { WEB_ROOM } from '../names';
import { Guarded } from '../ui/guarded';
import classes from './chat.module.css';
import { Composer } from './composer';
import { announceMessage, newMessageId, sendMessage } from './sending';
import { Transcript } from './transcript';

function Messages({ bot }: { bot: Bot }): ReactNode {
  const [conversation] = api.useSuspenseQuery('get', '/api/v1/conversations', {
    params: { query: { bot: bot.slug, room: WEB_ROOM } },
  }).data.items;
  if (conversation)
    return (
      <Transcript
        conversationId={conversation.id}
        say={(text) => sendMessage(bot.slug, { id: newMessageId(), text })}
      />
    );
  return (
    <Stack align="center" ta="center" gap={6} pt="8vh">
      <Text fw={600} size="xl">
        {bot.name}
      </Text>
      <Text c="dimmed" maw={440}>
        {t(
          'Write as you would to a colleague. What it does to files here stays private until you save it.',
          '像对同事一样说话即可。它在这里对文件所做的改动，在你保存之前只有你能看到。',
        )}
      </Text>
    </Stack>
  );
}

/** Fills the height that it is given. */
export function Chat({ bot }: { bot: Bot }): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => announceMessage(bot.slug), [bot.slug]);
  return (
    <div className={classes.chat}>
      <section className={classes.scroller} ref={scroller} tabIndex={0} aria-label={t('The conversation', '对话')}>
        <div className={classes.column}>
          <Guarded>
            <Messages bot={bot} />
          </Guarded>
        </div>
      </section>
      <Composer bot={bot} onSent={() => scroller.current?.scrollTo(0, 0)} />
    </div>
  );
}
