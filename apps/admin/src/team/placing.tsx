import { NativeSelect, SimpleGrid } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useBots } from '../api/pages';
import type { Bot } from '../api/types';
import { t } from '../language';
import { useRights } from '../session/session';

export const HERE = {
  language: t('en', 'zh') as 'en' | 'zh',
  timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
};

export interface Placing extends Record<string, unknown> {
  bot: string;
  conversationId: string;
}

export function useBotsToAsk(action: 'use' | 'update' = 'use'): Bot[] {
  const { canOnBot } = useRights();
  return useBots().filter((bot) => !bot.isRetired && canOnBot(action, bot));
}

export const placingOf = ({
  bot,
  conversationId,
}: Placing): { bot: string; conversationId: string | undefined; language: 'en' | 'zh' } => ({
  bot,
  conversationId: conversationId || undefined,
  language: HERE.language,
});

/** Which bot does the work, and where it speaks of it. */
export function PlacingInputs<Values extends Placing>({
  form,
  bots,
}: {
  form: UseFormReturnType<Values>;
  bots: Bot[];
}): ReactNode {
  const query = { bot: form.values.bot, kind: 'group', threads: 'false' } as const;
  const groups = api.useQuery('get', '/api/v1/conversations', { params: { query } }).data?.items ?? [];
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <NativeSelect
        label={t('Bot', '机器人')}
        data={bots.map(({ slug, name }) => ({ value: slug, label: name }))}
        {...form.getInputProps('bot')}
        onChange={({ target }) => form.setValues({ bot: target.value, conversationId: '' } as Partial<Values>)}
      />
      <NativeSelect
        label={t('It answers in', '回复到')}
        data={[
          { value: '', label: t('My web chat', '我的网页聊天') },
          ...groups.flatMap(({ id, name, platform }) => (platform ? { value: id, label: name ?? platform } : [])),
        ]}
        {...form.getInputProps('conversationId')}
      />
    </SimpleGrid>
  );
}
