import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { t } from '../language';
import { Code } from '../ui/code';
import { Fold } from '../ui/fold';
import { asText, fieldsOf, type LogEvent, wordsIn } from './moments';

/** The end of a request is what is new in it. */
const OPEN_MESSAGES = 4;

const ERASED = <Text c="dimmed">{t('This has been erased.', '此内容已被抹除。')}</Text>;

interface Props {
  turnId: string;
  event: LogEvent;
}

/** A timeline leaves these out, as they are nearly all of a log. */
function usePayload({ turnId, event }: Props): unknown {
  const query = { after: String(BigInt(event.id) - 1n), limit: 1 };
  return api.useSuspenseQuery(
    'get',
    '/api/v1/turns/{id}/events',
    { params: { path: { id: turnId }, query } },
    { staleTime: 60_000 },
  ).data.items[0]?.payload;
}

function Part({ message }: { message: unknown }): ReactNode {
  const { role, type, content, tool_calls: calls } = fieldsOf(message);
  return (
    <Stack gap={2}>
      <Text size="xs" c="dimmed">
        {asText(role ?? type ?? 'user')}
      </Text>
      <Code>{[wordsIn(role ? content : message), calls && asText(calls)].filter(Boolean).join('\n\n')}</Code>
    </Stack>
  );
}

export function ModelRequest(props: Props): ReactNode {
  const payload = usePayload(props);
  if (payload === undefined) return ERASED;
  const { system, instructions, messages, input, tools } = fieldsOf(payload);
  const opening = system ?? instructions;
  const parts: unknown[] = [
    ...(opening ? [{ role: 'system', content: opening }] : []),
    ...[messages ?? input ?? []].flat(),
  ];
  const [earlier, latest] = [parts.slice(0, -OPEN_MESSAGES), parts.slice(-OPEN_MESSAGES)];
  const list = (some: unknown[]): ReactNode => some.map((message, place) => <Part key={place} message={message} />);
  return (
    <>
      {earlier.length > 0 && (
        <Fold isLazy label={t(`Earlier messages: ${earlier.length}`, `更早的 ${earlier.length} 条消息`)}>
          {list(earlier)}
        </Fold>
      )}
      {list(latest)}
      {Array.isArray(tools) && (
        <Fold isLazy label={t(`Tools on offer: ${tools.length}`, `可用的 ${tools.length} 个工具`)}>
          <Code>{asText(tools)}</Code>
        </Fold>
      )}
      <Fold isLazy label={t('The request as JSON', '完整请求（JSON）')}>
        <Code>{asText(payload)}</Code>
      </Fold>
    </>
  );
}

export function ModelResponse(props: Props): ReactNode {
  const payload = usePayload(props);
  return payload === undefined ? ERASED : <Code>{asText(payload)}</Code>;
}
