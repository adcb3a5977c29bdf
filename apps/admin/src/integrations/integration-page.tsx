import { SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation, useParams } from 'wouter';
import { answerOf, api, client } from '../api/client';
import { useBotName } from '../api/pages';
import type { Integration } from '../api/types';
import { several } from '../format';
import { t } from '../language';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { Copyable } from '../ui/code';
import { DialogButton } from '../ui/dialog';
import { Card, Page } from '../ui/page';
import { toast } from '../ui/toasts';
import { IntegrationForm } from './integration-form';
import { Tools } from './tools';
import { AUTHS, INTEGRATIONS, KINDS, POLICIES, POLICY_SUBJECTS } from './words';

function Summary({ integration }: { integration: Integration }): ReactNode {
  const { kind, url, sandboxUrl, auth, authName, policy, bots, description } = integration;
  const nameOf = useBotName();
  const facts = [
    [t('Address', '服务地址'), url],
    [t('Authentication', '认证方式'), [AUTHS[auth].label, authName].filter(Boolean).join(' · ')],
    [t('Bots', '机器人'), bots.map(nameOf).join(t(', ', '、')) || t('None', '无')],
    [POLICY_SUBJECTS[kind], POLICIES[policy]],
  ];
  const example = kind === 'http' ? `curl ${sandboxUrl}/PATH` : `curl ${sandboxUrl}/tools/NAME -d '{}'`;
  return (
    <Card>
      {description && <Text style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>{description}</Text>}
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {facts.map(([name, value]) => (
          <div key={name}>
            <Text fw={500}>{name}</Text>
            <Text c="dimmed" style={{ overflowWrap: 'anywhere' }}>
              {value}
            </Text>
          </div>
        ))}
      </SimpleGrid>
      {kind !== 'database' && (
        <Copyable
          label={t('Address for skills and scripts', '技能和脚本使用的地址')}
          value={sandboxUrl}
          about={t(`It works in the shell of its bots: ${example}`, `可在获得授权的机器人的命令行中使用：${example}`)}
        />
      )}
    </Card>
  );
}

export default function IntegrationPage(): ReactNode {
  const { integration: slug = '' } = useParams();
  const [, navigate] = useLocation();
  const params = { path: { integration: slug } };
  const integration = api.useSuspenseQuery('get', '/api/v1/integrations/{integration}', { params }).data;
  const mayChange = useRights().can('update', 'Integration');

  async function check(): Promise<void> {
    const checked = await answerOf(client.POST('/api/v1/integrations/{integration}/check', { params }));
    if (integration.kind === 'database')
      return toast(t('It answers, and the account can only read.', '连接正常，且该账号只能读取。'));
    const tools = several(checked.integration.tools.length, 'tool', '个工具');
    toast(
      checked.status === null
        ? t(`The server has ${tools}.`, `该服务器有 ${tools}。`)
        : t(`The server answered with HTTP ${checked.status}.`, `服务器的应答为 HTTP ${checked.status}。`),
    );
  }

  async function remove(): Promise<void> {
    await client.DELETE('/api/v1/integrations/{integration}', { params });
    navigate('/integrations', { replace: true });
  }

  const actions = mayChange && (
    <>
      <ActionButton
        size="sm"
        label={t('Remove', '移除')}
        warning={t(
          `Its bots lose ${slug} at once, and its secret is deleted.`,
          `机器人将立即无法使用 ${slug}，其密钥也会被删除。`,
        )}
        done={t('Removed', '已移除')}
        run={remove}
      />
      <ActionButton size="sm" label={t('Check', '检查')} run={check} />
      <DialogButton label={t('Edit', '编辑')} title={slug} dialogSize="lg">
        {(close) => <IntegrationForm saved={integration} onDone={close} />}
      </DialogButton>
    </>
  );
  return (
    <Page
      title={slug}
      about={KINDS[integration.kind]}
      parent={{ href: '/integrations', label: INTEGRATIONS }}
      actions={actions}
    >
      <Summary integration={integration} />
      {integration.kind === 'mcp' && <Tools integration={integration} mayChange={mayChange} />}
    </Page>
  );
}
