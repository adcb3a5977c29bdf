import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Got } from '../api/types';
import { count, money } from '../format';
import { t } from '../language';
import { Code } from '../ui/code';
import { Fold } from '../ui/fold';
import { ModelRequest, ModelResponse } from './model-call';
import { asText, type Moment, wordsIn } from './moments';

export type TurnRecord = Got<'/api/v1/turns/{id}/record'>;

const EVENTS: Record<string, string> = {
  turn_started: t('The turn began', '任务开始'),
  session_replaced: t('A new session was opened', '开启了新的阶段'),
  desk_ready: t('Its desk was ready', '工作台已就绪'),
  answered: t('It answered', '它给出了回答'),
  files_seen: t('Its files were taken', '收取了文件'),
  agent_started: t('The agent started', '智能体启动'),
  prompt: t('What the agent was told', '发给智能体的内容'),
  agent_update: t('Its plan', '计划'),
  permission: t('It asked for permission', '请求许可'),
  question_asked: t('A person was asked', '向人提问'),
  question_settled: t('The question was settled', '问题已处理'),
  tool_call: t("One of Workmate's tools ran", '调用了 Workmate 的工具'),
  agent_exited: t('The agent exited', '智能体退出'),
  turn_ended: t('The turn ended', '任务结束'),
  memory_reviewed: t('Memory was reviewed', '回顾了记忆'),
  session_renewed: t('The session was renewed', '阶段已更新'),
};

const PURPOSES: Record<string, string> = {
  turn: t('Model call', '模型调用'),
  review: t('Model call, for memory', '模型调用（记忆）'),
  judge: t('Model call, on the session', '模型调用（阶段判断）'),
  summary: t('Model call, for a summary', '模型调用（摘要）'),
};

export function describe(moment: Moment, turn: TurnRecord): { title: string; note?: string; detail: ReactNode } {
  switch (moment.kind) {
    case 'said':
    case 'thought':
      return {
        title: moment.kind === 'said' ? t('It said', '它说') : t('It thought', '它的思考'),
        note: moment.text,
        detail: <Code>{moment.text}</Code>,
      };
    case 'tool':
      return {
        title: moment.hasFailed ? t('Tool, failed', '工具（失败）') : t('Tool', '工具'),
        note: moment.title,
        detail: [asText(moment.input), wordsIn(moment.output)].map(
          (text, place) => text && <Code key={place}>{text}</Code>,
        ),
      };
    case 'call': {
      const { request, response } = moment;
      const call = turn.calls.find(({ id }) => id === request.data.callId);
      const [read, cached, written] = call
        ? [
            call.tokens.input + call.tokens.cacheRead + call.tokens.cacheWrite,
            call.tokens.cacheRead,
            call.tokens.output,
          ].map(count)
        : [];
      const usage =
        call &&
        `${call.model} · ${t(`${read} in (${cached} cached), ${written} out`, `输入 ${read}（缓存 ${cached}），输出 ${written}`)} · ${call.estimated ? '≈ ' : ''}${money(call.cost)}`;
      const detail = (
        <>
          <Text fw={500}>{t('What the model saw', '模型看到的内容')}</Text>
          <ModelRequest turnId={turn.id} event={request} />
          {response && (
            <Fold isLazy label={t('What it sent back', '模型返回的内容')}>
              <ModelResponse turnId={turn.id} event={response} />
            </Fold>
          )}
        </>
      );
      return {
        title: PURPOSES[asText(request.data.purpose)] ?? asText(request.data.purpose),
        note: [asText(response?.data.failure ?? ''), usage].filter(Boolean).join(' · '),
        detail,
      };
    }
    case 'other': {
      const { type, data, payload } = moment.event;
      return {
        title: EVENTS[type] ?? type,
        detail: (
          <>
            {payload !== undefined && <Code>{asText(payload)}</Code>}
            <Code>{asText(data)}</Code>
          </>
        ),
      };
    }
  }
}
