import { Checkbox } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { answerOf, api, ApiError, client, refresh, SETTLED } from '../api/client';
import { useProviders } from '../api/pages';
import type { Provider } from '../api/types';
import { duration } from '../format';
import { t } from '../language';
import { Chips } from '../ui/chips';
import { Form, given } from '../ui/form';
import { toast } from '../ui/toasts';
import { ConnectionFields, editable, FIELDS, ModelsFields, NO_MODEL, toSend, type Values } from './provider-fields';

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
      models: models.map((model) => editable(model)),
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
      <ConnectionFields form={form} isSaved={Boolean(saved)} />
      <ModelsFields
        form={form}
        about={t(
          "Prices are per million tokens. The presets' are list prices in US dollars; check them against your contract.",
          '价格按每百万 token 计。预设值为美元标价，请按你们的合同核对。',
        )}
      />
    </Form>
  );
}
