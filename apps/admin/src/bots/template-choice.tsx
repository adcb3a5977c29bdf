import { Radio, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import type { ItemOf } from '../api/types';
import { t } from '../language';

export type Template = ItemOf<'/api/v1/templates'>;

export const inLanguage = ({ en, zh }: Template['title']): string => t(en, zh);

/** With none, the bot starts with a plain workspace. */
export function TemplateChoice({
  value,
  onChange,
}: {
  value: string;
  onChange: (template: Template | undefined) => void;
}): ReactNode {
  const { items } = api.useSuspenseQuery('get', '/api/v1/templates').data;
  return (
    <Radio.Group
      label={t('Start from', '选择模板')}
      value={value}
      onChange={(chosen) => onChange(items.find(({ name }) => name === chosen))}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }} mt={6}>
        <Radio
          value="plain"
          label={t('Assistant', '助手')}
          description={t('A colleague for anything. You say what it is for.', '通用的同事，职责由你来定。')}
        />
        {items.map(({ name, title, about }) => (
          <Radio key={name} value={name} label={inLanguage(title)} description={inLanguage(about)} />
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}
