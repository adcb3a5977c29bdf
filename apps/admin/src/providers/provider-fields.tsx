import { ActionIcon, Button, Checkbox, Group, NumberInput, Select, SimpleGrid, Text, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Offer, Provider } from '../api/types';
import { t } from '../language';
import { STORED_SECRET } from '../names';
import { given, SecretInput } from '../ui/form';
import { Card } from '../ui/page';

type Model = Offer['models'][number];
type TypedPrice = Required<Model['price']>;
/** Only the operator's models have a cost. */
type TypedModel = Required<Omit<Model, 'price' | 'cost'>> & { price: TypedPrice; cost?: TypedPrice };

export type Values = Omit<Provider, 'id' | 'models'> & { apiKey: string; currency?: string; models: TypedModel[] };

interface Props {
  form: UseFormReturnType<Values>;
}

export const NO_MODEL: Model = {
  id: '',
  contextTokens: 128_000,
  maxOutputTokens: 8192,
  price: { input: '', output: '' },
};
const NO_PRICE: TypedPrice = { input: '', output: '', cacheRead: '', cacheWrite: '' };

const APIS = [
  { value: 'openai-chat', label: 'OpenAI Chat Completions' },
  { value: 'openai-responses', label: 'OpenAI Responses' },
  { value: 'anthropic', label: 'Anthropic Messages' },
];

const LABELS = {
  price: {
    input: t('Input price', '输入价格'),
    output: t('Output price', '输出价格'),
    cacheRead: t('Cache read price', '缓存读取价格'),
    cacheWrite: t('Cache write price', '缓存写入价格'),
  },
  cost: {
    input: t('Input cost', '输入成本'),
    output: t('Output cost', '输出成本'),
    cacheRead: t('Cache read cost', '缓存读取成本'),
    cacheWrite: t('Cache write cost', '缓存写入成本'),
  },
};

export const FIELDS = {
  slug_taken: 'slug',
  provider_key_rejected: 'apiKey',
  provider_out_of_credit: 'apiKey',
  private_address: 'baseUrl',
  provider_unreachable: 'baseUrl',
  provider_redirected: 'baseUrl',
};

export const editable = ({ price, cost, ...model }: Model, hasCost = false): TypedModel => ({
  images: false,
  ...model,
  price: { ...NO_PRICE, ...price },
  ...(hasCost && { cost: { ...NO_PRICE, ...cost } }),
});

const priceToSend = (price: TypedPrice): Model['price'] => ({
  ...price,
  cacheRead: given(price.cacheRead),
  cacheWrite: given(price.cacheWrite),
});

export const toSend = ({ price, cost, ...model }: TypedModel): Model => ({
  ...model,
  price: priceToSend(price),
  ...(cost && Object.values(cost).some(given) && { cost: priceToSend(cost) }),
});

export function ConnectionFields({ form, isSaved }: Props & { isSaved: boolean }): ReactNode {
  return (
    <>
      <SecretInput
        label={t('API key', 'API 密钥')}
        placeholder={isSaved ? STORED_SECRET : undefined}
        description={t(
          'It is stored encrypted, never shown again, and never given to a bot.',
          '密钥加密保存，不会再显示，也不会交给机器人。',
        )}
        {...form.getInputProps('apiKey')}
      />
      <TextInput
        label={t('Address', '服务地址')}
        placeholder="https://models.example/v1"
        inputMode="url"
        {...form.getInputProps('baseUrl')}
      />
      <SimpleGrid cols={2} spacing="sm">
        <Select label={t('Protocol', '接口协议')} data={APIS} {...form.getInputProps('api')} />
        {!isSaved && (
          <TextInput label={t('Short name', '英文标识')} autoCapitalize="none" {...form.getInputProps('slug')} />
        )}
      </SimpleGrid>
    </>
  );
}

function ModelFields({ form, place }: Props & { place: number }): ReactNode {
  const field = (name: string): ReturnType<typeof form.getInputProps> => form.getInputProps(`models.${place}.${name}`);
  const pricesOf = (kind: keyof typeof LABELS, otherwise = ''): ReactNode =>
    Object.entries(LABELS[kind]).map(([name, label]) => (
      <TextInput
        key={name}
        label={label}
        inputMode="decimal"
        placeholder={name.startsWith('cache') ? t('As input', '同输入') : otherwise}
        {...field(`${kind}.${name}`)}
      />
    ));
  return (
    <Card isTight>
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="sm">
        <TextInput
          style={{ gridColumn: 'span 2' }}
          label={t('Model ID', '模型 ID')}
          autoCapitalize="none"
          {...field('id')}
        />
        <NumberInput label={t('Context tokens', '上下文长度')} {...field('contextTokens')} />
        <NumberInput label={t('Output tokens', '最大输出')} {...field('maxOutputTokens')} />
        {pricesOf('price')}
        {form.values.models[place]?.cost && pricesOf('cost', t('As the price', '同价格'))}
      </SimpleGrid>
      <Group justify="space-between">
        <Checkbox
          label={t('Takes images', '支持图片')}
          {...form.getInputProps(`models.${place}.images`, { type: 'checkbox' })}
        />
        {form.values.models.length > 1 && (
          <ActionIcon
            aria-label={t('Remove this model', '移除此模型')}
            onClick={() => form.removeListItem('models', place)}
          >
            <Trash2 />
          </ActionIcon>
        )}
      </Group>
    </Card>
  );
}

export function ModelsFields({ form, about, hasCost }: Props & { about: string; hasCost?: boolean }): ReactNode {
  return (
    <>
      {form.values.models.map((_, place) => (
        <ModelFields key={place} form={form} place={place} />
      ))}
      <Group justify="space-between">
        <Text size="xs" c="dimmed" flex="1 1 240px">
          {about}
        </Text>
        <Button
          variant="default"
          size="xs"
          leftSection={<Plus />}
          onClick={() => form.insertListItem('models', editable(NO_MODEL, hasCost))}
        >
          {t('Add a model', '添加模型')}
        </Button>
      </Group>
    </>
  );
}
