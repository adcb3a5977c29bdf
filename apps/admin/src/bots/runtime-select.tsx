import { Select, type SelectProps, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useOffered, useProviders } from '../api/pages';
import type { Bot, ItemOf } from '../api/types';
import { t } from '../language';

type Runtime = ItemOf<'/api/v1/runtimes'>;

interface Props extends SelectProps {
  bot: Pick<Bot, 'slug' | 'model' | 'tier'>;
}

function obstacleTo(
  { name, isInstalled, apis, tiers }: Runtime,
  wire: Runtime['apis'][number] | undefined,
  tier: Bot['tier'],
): string | undefined {
  const command = `workmate runtimes install ${name}`;
  if (!isInstalled) return t(`Not installed. The operator can run: ${command}`, `未安装。运营方可运行：${command}`);
  if (wire && !apis.includes(wire))
    return t(
      `It speaks ${apis.join(', ')}, and this model ${wire}.`,
      `它使用 ${apis.join('、')}，而这个模型使用 ${wire}。`,
    );
  if (tiers.includes(tier)) return undefined;
  return t(
    'It does not ask before each act, so it needs the widest tier.',
    '它不会在每次操作前询问，因此只能使用最宽的权限级别。',
  );
}

/** `bot` is as its form has it now. */
export function RuntimeSelect({ bot, ...props }: Props): ReactNode {
  const { items } = api.useSuspenseQuery('get', '/api/v1/runtimes', {
    params: { query: { bot: bot.slug, all: 'true' } },
  }).data;
  const wire = [...useProviders(), ...useOffered()].find(({ slug }) => bot.model.startsWith(`${slug}/`))?.api;
  const obstacles = new Map(items.map((runtime) => [runtime.name, obstacleTo(runtime, wire, bot.tier)]));
  const options = items.map(({ name, title }) => ({
    value: name,
    label: title,
    disabled: Boolean(obstacles.get(name)),
  }));
  // One that is gone is still the bot's.
  if (props.value && !obstacles.has(props.value))
    options.push({ value: props.value, label: props.value, disabled: true });
  return (
    <Select
      label={t('Runtime', '运行时')}
      data={options.sort((one, other) => Number(one.disabled) - Number(other.disabled))}
      styles={{ option: { opacity: 1 } }}
      renderOption={({ option }) => (
        <Stack gap={0}>
          <Text size="sm" c={option.disabled ? 'dimmed' : undefined}>
            {option.label}
          </Text>
          <Text size="xs" c="dimmed">
            {obstacles.get(option.value)}
          </Text>
        </Stack>
      )}
      {...props}
    />
  );
}
