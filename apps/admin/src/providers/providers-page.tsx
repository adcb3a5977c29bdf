import type { ReactNode } from 'react';
import { answerOf, client } from '../api/client';
import { useOffered, useProviders } from '../api/pages';
import type { Provider } from '../api/types';
import { duration } from '../format';
import { t } from '../language';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Empty, Page, Section } from '../ui/page';
import { toast } from '../ui/toasts';
import { ModelLines, OfferedModels } from './model-lines';
import { ProviderForm } from './provider-form';

async function tryOut({ slug, api, baseUrl }: Provider, model: Provider['models'][number]): Promise<void> {
  const { ms } = await answerOf(
    client.POST('/api/v1/providers/test', { body: { provider: slug, api, baseUrl, model } }),
  );
  toast(t(`${model.id} answered in ${duration(ms)}.`, `${model.id} 在 ${duration(ms)}内作出了应答。`));
}

function Providers({ mayChange }: { mayChange: boolean }): ReactNode {
  const [providers, offered] = [useProviders(), useOffered()];
  if (providers.length + offered.length === 0)
    return (
      <Empty title={t('No model yet', '还没有模型')}>
        {t(
          'A bot needs a model. Add a provider with your own key.',
          '机器人需要模型。请用你们自己的密钥添加一个模型服务。',
        )}
      </Empty>
    );
  return providers.map((provider) => (
    <Section
      key={provider.id}
      title={provider.slug}
      about={provider.baseUrl}
      actions={
        mayChange && (
          <DialogButton variant="default" size="xs" label={t('Edit', '编辑')} title={provider.slug} dialogSize="xl">
            {(close) => <ProviderForm saved={provider} onDone={close} />}
          </DialogButton>
        )
      }
    >
      <ModelLines
        models={provider.models}
        beside={(model) => mayChange && <ActionButton label={t('Test', '测试')} run={() => tryOut(provider, model)} />}
      />
    </Section>
  ));
}

export default function ProvidersPage(): ReactNode {
  const mayChange = useRights().can('update', 'Provider');
  const add = (
    <DialogButton label={t('Add a provider', '添加模型服务')} dialogSize="xl">
      {(close) => <ProviderForm onDone={close} />}
    </DialogButton>
  );
  return (
    <Page
      title={t('Models', '模型')}
      about={t('Your providers, with prices per million tokens.', '你们的模型服务，价格按每百万 token 计。')}
      actions={mayChange && add}
    >
      <Providers mayChange={mayChange} />
      <OfferedModels />
    </Page>
  );
}
