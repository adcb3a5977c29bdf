import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { client } from '../api/client';
import { useBotName, usePages } from '../api/pages';
import { t } from '../language';
import { useRights } from '../session/session';
import { DialogButton } from '../ui/dialog';
import { Empty, Page } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { IntegrationForm } from './integration-form';
import { INTEGRATIONS, KINDS } from './words';

function Integrations(): ReactNode {
  const nameOf = useBotName();
  const list = usePages(['integrations'], (query) => client.GET('/api/v1/integrations', { params: { query } }));
  return (
    <Rows
      label={INTEGRATIONS}
      list={list}
      keyOf={({ id }) => id}
      empty={
        <Empty title={t('No integration yet', '还没有集成')}>
          {t(
            'Store the key of an HTTP API or a remote MCP server, and choose the bots that may use it.',
            '保存某个 HTTP API 或远程 MCP 服务器的密钥，再选择可以使用它的机器人。',
          )}
        </Empty>
      }
      columns={[
        {
          title: t('Name', '名称'),
          width: '2fr',
          cell: ({ slug, url }) => <Named name={slug} below={url} href={`/integrations/${slug}`} />,
        },
        { title: t('Kind', '类型'), width: '120px', isWide: true, cell: ({ kind }) => <Quiet>{KINDS[kind]}</Quiet> },
        {
          title: t('Bots', '机器人'),
          cell: ({ bots }) => <Quiet>{bots.map(nameOf).join(t(', ', '、')) || t('None', '无')}</Quiet>,
        },
      ]}
    />
  );
}

export default function IntegrationsPage(): ReactNode {
  const [, navigate] = useLocation();
  const add = useRights().can('create', 'Integration') && (
    <DialogButton label={t('Add an integration', '添加集成')} dialogSize="lg">
      {() => <IntegrationForm onDone={(slug) => navigate(`/integrations/${slug}`)} />}
    </DialogButton>
  );
  return (
    <Page
      title={INTEGRATIONS}
      about={t(
        'Outside systems that bots use without holding their secrets.',
        '机器人可以使用这些外部系统，但拿不到它们的密钥。',
      )}
      actions={add}
    >
      <Integrations />
    </Page>
  );
}
