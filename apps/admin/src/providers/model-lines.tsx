import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useOffered } from '../api/pages';
import type { Offer } from '../api/types';
import { count } from '../format';
import { t } from '../language';
import { Lines, Section } from '../ui/page';
import { Named } from '../ui/rows';

type Model = Offer['models'][number];

const wordsOf = ({ input, output }: Model['price']): string =>
  t(`${input} in · ${output} out`, `输入 ${input} · 输出 ${output}`);

export function ModelLines({ models, beside }: { models: Model[]; beside?: (model: Model) => ReactNode }): ReactNode {
  return (
    <Lines>
      {models.map((model) => (
        <Group key={model.id} wrap="nowrap">
          <Named
            name={model.id}
            below={t(`${count(model.contextTokens)} tokens of context`, `上下文 ${count(model.contextTokens)} token`)}
          />
          <Text c="dimmed" ta="right">
            {wordsOf(model.price)}
            {model.cost && (
              <Text span display="block" size="xs">
                {t(`Cost: ${wordsOf(model.cost)}`, `成本：${wordsOf(model.cost)}`)}
              </Text>
            )}
          </Text>
          {beside?.(model)}
        </Group>
      ))}
    </Lines>
  );
}

export function OfferedModels(): ReactNode {
  return useOffered().map(({ slug, currency, models }) => (
    <Section
      key={slug}
      title={slug}
      about={t(
        `From the operator, with no key to enter. Invoiced in ${currency}, per million tokens.`,
        `由运营方提供，无需密钥。按每百万 token 以 ${currency} 计入账单。`,
      )}
    >
      <ModelLines models={models} />
    </Section>
  ));
}
