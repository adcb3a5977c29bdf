import { Group, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import type { Offer } from '../api/types';
import { t } from '../language';
import { ModelLines } from '../providers/model-lines';
import {
  ConnectionFields,
  editable,
  FIELDS,
  ModelsFields,
  NO_MODEL,
  toSend,
  type Values,
} from '../providers/provider-fields';
import { ActionButton } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Form, given } from '../ui/form';
import { Empty, Section } from '../ui/page';
import { Named } from '../ui/rows';

function OfferForm({ saved, close }: { saved?: Offer; close: () => void }): ReactNode {
  const form = useForm<Values>({
    initialValues: {
      slug: saved?.slug ?? '',
      currency: saved?.currency ?? t('USD', 'CNY'),
      api: saved?.api ?? 'openai-chat',
      baseUrl: saved?.baseUrl ?? '',
      apiKey: '',
      models: (saved?.models ?? [NO_MODEL]).map((model) => editable(model, true)),
    },
  });
  async function submit({ slug, currency = '', apiKey, ...values }: Values): Promise<void> {
    const rest = { ...values, models: values.models.map(toSend) };
    await (saved
      ? client.PATCH('/api/v1/operator/providers/{provider}', {
          params: { path: { provider: slug } },
          body: { ...rest, apiKey: given(apiKey) },
        })
      : client.POST('/api/v1/operator/providers', { body: { ...rest, slug, currency, apiKey } }));
    close();
  }
  return (
    <Form form={form} submit={submit} fields={FIELDS}>
      <ConnectionFields form={form} isSaved={Boolean(saved)} />
      {!saved && <TextInput label={t('Currency', '货币')} {...form.getInputProps('currency')} />}
      <ModelsFields
        form={form}
        hasCost
        about={t(
          'Per million tokens. Companies pay the price, and never see your cost.',
          '按每百万 token 计。公司按价格付费，看不到你的成本。',
        )}
      />
    </Form>
  );
}

export function Offers(): ReactNode {
  const { items } = api.useSuspenseQuery('get', '/api/v1/operator/providers').data;
  const add = (
    <DialogButton variant="default" size="xs" label={t('Offer models', '提供模型')} dialogSize="xl">
      {(close) => <OfferForm close={close} />}
    </DialogButton>
  );
  return (
    <Section
      title={t('Your models', '你提供的模型')}
      about={t(
        'Companies whose plan is in the same currency may use them, and are invoiced for them.',
        '套餐货币相同的公司可以使用这些模型，费用计入其账单。',
      )}
      actions={add}
    >
      {items.length === 0 && <Empty title={t('Companies bring their own keys', '各公司使用自己的密钥')} />}
      {items.map((offer) => [
        <Group key={offer.id} gap="xs" wrap="nowrap">
          <Named name={`${offer.slug} · ${offer.currency}`} below={offer.baseUrl} />
          <DialogButton variant="default" size="xs" label={t('Edit', '编辑')} title={offer.slug} dialogSize="xl">
            {(close) => <OfferForm saved={offer} close={close} />}
          </DialogButton>
          <ActionButton
            label={t('Withdraw', '下架')}
            warning={t(
              `Bots that use ${offer.slug} will fail until they are given another model.`,
              `使用 ${offer.slug} 的机器人将无法工作，直到换用其他模型。`,
            )}
            run={() =>
              client.DELETE('/api/v1/operator/providers/{provider}', { params: { path: { provider: offer.slug } } })
            }
          />
        </Group>,
        <ModelLines key={offer.slug} models={offer.models} />,
      ])}
    </Section>
  );
}
