import { api } from '../api/client';
import { useBots, useProviders } from '../api/pages';
import { useBudgets } from '../billing/budget-notice';
import { t } from '../language';

export interface Step {
  name: 'company' | 'model' | 'bot' | 'budget' | 'chat' | 'channel';
  label: string;
  isDone: boolean;
}

/** Nothing records how far the set-up has come. It is read off what exists, so any admin can go on, in any browser. */
export function useSteps(): Step[] {
  const { timeZone } = api.useSuspenseQuery('get', '/api/v1/company').data;
  const [hasProvider, hasBot] = [useProviders().length > 0, useBots().length > 0];
  const hasModel = hasProvider || hasBot;
  const hasBudget = useBudgets().monthly !== null;
  const hasTalked =
    api.useSuspenseQuery('get', '/api/v1/conversations', { params: { query: { limit: 1 } } }).data.items.length > 0;
  const hasChannel = api.useSuspenseQuery('get', '/api/v1/overview', {}).data.channels.length > 0;
  return [
    { name: 'company', label: t('Company', '公司'), isDone: hasModel || timeZone !== 'UTC' },
    { name: 'model', label: t('Model', '模型'), isDone: hasModel },
    { name: 'bot', label: t('First bot', '第一个机器人'), isDone: hasBot },
    // A company that has gone on without one is not asked again.
    { name: 'budget', label: t('Budget', '预算'), isDone: hasBudget || hasTalked || hasChannel },
    { name: 'chat', label: t('First chat', '第一次对话'), isDone: hasTalked || hasChannel },
    { name: 'channel', label: t('Feishu or Slack', '飞书或 Slack'), isDone: hasChannel },
  ];
}
