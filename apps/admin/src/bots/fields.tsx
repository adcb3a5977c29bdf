import {
  Radio,
  type RadioGroupProps,
  Select,
  type SelectProps,
  SimpleGrid,
  Textarea,
  type TextareaProps,
} from '@mantine/core';
import type { ReactNode } from 'react';
import { useOffered, useProviders } from '../api/pages';
import { t } from '../language';
import { TIERS } from '../names';

export const useModelNames = (): string[] =>
  [...useProviders(), ...useOffered()].flatMap(({ slug, models }) => models.map(({ id }) => `${slug}/${id}`));

export function ModelSelect(props: SelectProps): ReactNode {
  // A model that has left its provider's list is still the bot's.
  const names = new Set([...useModelNames(), ...(props.value ? [props.value] : [])]);
  return <Select label={t('Model', '模型')} data={[...names]} {...props} />;
}

export const RoleInput = (props: TextareaProps): ReactNode => (
  <Textarea
    label={t('What it is for', '职责')}
    description={t(
      'The bot is told this, as you would brief a new colleague.',
      '这段话会告诉机器人，就像向新同事交代工作一样。',
    )}
    autosize
    minRows={3}
    maxRows={16}
    {...props}
  />
);

export function TierChoice(props: Omit<RadioGroupProps, 'children'>): ReactNode {
  return (
    <Radio.Group label={t('What it may do unasked', '无需询问即可做的事')} {...props}>
      <SimpleGrid cols={{ base: 1, sm: 2 }} mt={6}>
        {Object.entries(TIERS).map(([tier, { name, about }]) => (
          <Radio key={tier} value={tier} label={name} description={about} />
        ))}
      </SimpleGrid>
    </Radio.Group>
  );
}
