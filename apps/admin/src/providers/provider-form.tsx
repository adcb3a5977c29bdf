import { ActionIcon, Button, Checkbox, Group, NumberInput, Select, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useForm, type UseFormReturnType } from '@mantine/form';
import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { answerOf, api, ApiError, client, refresh, SETTLED } from '../api/client';
import { useProviders } from '../api/pages';
import type { Provider } from '../api/types';
import { duration } from '../format';
import { t } from '../language';
import { STORED_SECRET } from '../names';
import { Chips } from '../ui/chips';
import { Form, given, SecretInput } from '../ui/form';
import { Card } from '../ui/page';
import { toast } from '../ui/toasts';

type Model = Provider['models'][number];
type TypedModel = Required<Omit<Model, 'price'>> & { price: Required<Model['price']> };
type Values = Omit<Provider, 'id' | 'models'> & { apiKey: string; models: TypedModel[] };

const NO_MODEL: Model = { id: '', contextTokens: 128_000, maxOutputTokens: 8192, price: { input: '', output: '' } };

const APIS = [
  { value: 'openai-chat', label: 'OpenAI Chat Completions' },
  { value: 'openai-responses', label: 'OpenAI Responses' },
  { value: 'anthropic', label: 'Anthropic Messages' },
];

const PRICES = {
  input: t('Input price', '输入价格'),
  output: t('Output price', '输出价格'),
  cacheRead: t('Cache read price', '缓存读取价格'),
  cacheWrite: t('Cache write price', '缓存写入价格'),
};

const FIELDS = {
  slug_taken: 'slug',
  provider_key_rejected: 'apiKey',
  provider_out_of_credit: 'apiKey',
  private_address: 'baseUrl',
  provider_unreachable: 'baseUrl',
  provider_redirected: 'baseUrl',
};

const editable = (model: Model): TypedModel => ({
  images: false,
  ...model,
  price: { cacheRead: '', cacheWrite: '', ...model.price },
});

const toSend = ({ price, ...model }: TypedModel): Model => ({
  ...model,
  price: { ...price, cacheRead: given(price.cacheRead), cacheWrite: given(price.cacheWrite) },
});

function ModelFields({ form, place }: { form: UseFormReturnType<Values>; place: number }): ReactNode {
  const field = (name: string): ReturnType<typeof form.getInputProps> => form.getInputProps(`models.${place}.${name}`);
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
        {Object.entries(PRICES).map(([name, label]) => (
          <TextInput
            key={name}
            label={label}
            inputMode="decimal"
            placeholder={name.startsWith('cache') ? t('As input', '同输入') : ''}
            {...field(`price.${name}`)}
          />
        ))}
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

/** Asks each model for a word. A problem is put in the terms of the form's own fields. */
async function testModels(
  { api: wire, baseUrl, apiKey, models }: Values,
  saved: Provider | undefined,
): Promise<number> {
  let slowest = 0;
  for (const [place, model] of models.entries()) {
    const body = {
      api: wire,
      baseUrl,
      apiKey: saved ? given(apiKey) : apiKey,
      provider: saved?.slug,
      model: toSend(model),
    };
    const { ms } = await answerOf(client.POST('/api/v1/providers/test', { body })).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      const message = error.code === 'model_unknown' ? `model.id: ${error.message}` : error.message;
      throw new ApiError(error.status, error.code, message.replace(/(^|; )model\./g, `$1models.${place}.`));
    });
    slowest = Math.max(slowest, ms);
  }
  return slowest;
}

export function ProviderForm({ saved, onDone }: { saved?: Provider; onDone: () => void }): ReactNode {
  const presets = api.useSuspenseQuery('get', '/api/v1/providers/presets', {}, SETTLED).data.items;
  const taken = useProviders().map(({ slug }) => slug);
  function valuesOf(chosen: string): Omit<Values, 'apiKey'> {
    const {
      api: wire = 'openai-chat',
      baseUrl = '',
      models = [NO_MODEL],
    } = saved ?? presets.find(({ slug }) => slug === chosen) ?? {};
    return {
      slug: saved?.slug ?? (taken.includes(chosen) ? `${chosen}-${taken.length + 1}` : chosen),
      api: wire,
      baseUrl,
      models: models.map(editable),
    };
  }
  const [preset, setPreset] = useState(t('openai', 'deepseek'));
  const [isTested, setTested] = useState(true);
  const form = useForm<Values>({ initialValues: { ...valuesOf(preset), apiKey: '' } });

  async function submit(values: Values): Promise<void> {
    const ms = isTested ? await testModels(values, saved) : undefined;
    const { slug, apiKey, ...rest } = { ...values, models: values.models.map(toSend) };
    await (saved
      ? client.PATCH('/api/v1/providers/{provider}', {
          params: { path: { provider: saved.slug } },
          body: { ...rest, apiKey: given(apiKey) },
        })
      : client.POST('/api/v1/providers', { body: { ...rest, slug, apiKey } }));
    await refresh();
    toast(
      ms === undefined
        ? t('Saved', '已保存')
        : t(`Saved. The model answered in ${duration(ms)}.`, `已保存。模型在 ${duration(ms)}内作出了应答。`),
    );
    onDone();
  }

  function choose(chosen: string): void {
    setPreset(chosen);
    form.setValues(valuesOf(chosen));
    form.clearErrors();
  }

  const choices = {
    ...Object.fromEntries(presets.map(({ slug, title }) => [slug, title])),
    custom: t('Any compatible server', '其他兼容服务'),
  };
  return (
    <Form
      form={form}
      submit={submit}
      fields={FIELDS}
      label={isTested ? t('Test and save', '测试并保存') : t('Save', '保存')}
      beside={
        <Checkbox
          ml="xs"
          label={t('Ask each model for one word first', '先让每个模型回答一个词')}
          checked={isTested}
          onChange={(event) => setTested(event.target.checked)}
        />
      }
    >
      {!saved && <Chips<string> label={t('Provider', '模型服务')} options={choices} value={preset} onChange={choose} />}
      <SecretInput
        label={t('API key', 'API 密钥')}
        placeholder={saved && STORED_SECRET}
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
        {!saved && (
          <TextInput label={t('Short name', '英文标识')} autoCapitalize="none" {...form.getInputProps('slug')} />
        )}
      </SimpleGrid>
      {form.values.models.map((_, place) => (
        <ModelFields key={place} form={form} place={place} />
      ))}
      <Group justify="space-between">
        <Text size="xs" c="dimmed" flex="1 1 240px">
          {t(
            "Prices are per million tokens. The presets' are list prices in US dollars; check them against your contract.",
            '价格按每百万 token 计。预设值为美元标价，请按你们的合同核对。',
          )}
        </Text>
        <Button
          variant="default"
          size="xs"
          leftSection={<Plus />}
          onClick={() => form.insertListItem('models', editable(NO_MODEL))}
        >
          {t('Add a model', '添加模型')}
        </Button>
      </Group>
    </Form>
  );
}
