import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Message } from '../api/types';
import { Markdown } from '../ui/markdown';
import { Time } from '../ui/status';
import classes from './chat.module.css';

interface Props {
  message: Pick<Message, 'kind' | 'authorName' | 'text' | 'sentAt'> & { isBots?: boolean };
  /** In the reader's own direct chat, people's words are theirs. */
  isOwnChat?: boolean;
  /** Set for the message that a link has led to. */
  quote?: string | undefined;
  children?: ReactNode;
}

const bringIntoView = (element: HTMLElement | null): void => {
  element?.scrollIntoView({ block: 'center' });
};

function Marked({ text, quote }: { text: string; quote: string }): ReactNode {
  const at = quote ? text.indexOf(quote) : -1;
  const [from, to] = at < 0 ? [0, text.length] : [at, at + quote.length];
  return (
    <>
      {text.slice(0, from)}
      <mark ref={bringIntoView}>{text.slice(from, to)}</mark>
      {text.slice(to)}
    </>
  );
}

/** People's words are shown as they were typed. Only the bot's and Workmate's are Markdown. */
export function MessageView({
  message: { kind, authorName, text, sentAt, isBots },
  isOwnChat,
  quote,
  children,
}: Props): ReactNode {
  const isPersons = !isBots && (kind === 'trigger' || kind === 'observe' || kind === 'command');
  const isOwn = isPersons && isOwnChat;
  return (
    <Stack
      component="article"
      gap={6}
      className={classes.message}
      data-own={isOwn || undefined}
      data-wanted={quote === undefined ? undefined : ''}
    >
      {!isOwn && (
        <Text size="xs" c="dimmed">
          <Text span inherit fw={600} c="var(--mantine-color-text)">
            {authorName}
          </Text>{' '}
          · <Time at={sentAt} />
        </Text>
      )}
      {quote !== undefined ? (
        <div className={classes.said}>
          <Marked text={text} quote={quote} />
        </div>
      ) : (
        text && (isPersons ? <div className={classes.said}>{text}</div> : <Markdown text={text} />)
      )}
      {children}
    </Stack>
  );
}
