import { Group, NativeSelect } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { client, refresh } from '../api/client';
import type { Integration } from '../api/types';
import { t } from '../language';
import { useWork } from '../ui/actions';
import { Empty, Lines, Section } from '../ui/page';
import { Named } from '../ui/rows';
import { POLICIES } from './words';

type Tool = Integration['tools'][number];

interface Props {
  integration: Integration;
  mayChange: boolean;
}

function ToolLine({ integration: { slug, policy }, tool, mayChange }: Props & { tool: Tool }): ReactNode {
  const { follow } = useWork();
  /** Shown until the server's own word is back. */
  const [pending, setPending] = useState<string>();

  function choose(value: string): void {
    setPending(value);
    const body = { toolPolicies: { [tool.name]: (value || null) as Tool['policy'] } };
    const saving = client
      .PATCH('/api/v1/integrations/{integration}', { params: { path: { integration: slug } }, body })
      .then(refresh)
      .finally(() => setPending((shown) => (shown === value ? undefined : shown)));
    follow(saving, t(`Saved the rule for ${tool.name}.`, `已保存 ${tool.name} 的规则。`));
  }

  const about = [tool.isReadOnly && t('Says it only reads', '自称只读'), tool.description].filter(Boolean).join(' · ');
  return (
    <Group wrap="nowrap" title={tool.description}>
      <Named name={tool.name} below={about} />
      <NativeSelect
        aria-label={tool.name}
        disabled={!mayChange}
        data={[
          { value: '', label: t(`Default (${POLICIES[policy]})`, `默认（${POLICIES[policy]}）`) },
          ...Object.entries(POLICIES).map(([value, label]) => ({ value, label })),
        ]}
        value={pending ?? tool.policy ?? ''}
        onChange={({ target }) => choose(target.value)}
      />
    </Group>
  );
}

export function Tools(props: Props): ReactNode {
  const { tools } = props.integration;
  return (
    <Section
      title={t('Tools', '工具')}
      about={t(
        "As the server named them at the last check. A bot's tier can only tighten these rules.",
        '以上次检查时服务器给出的为准。机器人的权限级别只会让这些规则更严。',
      )}
    >
      {tools.length === 0 ? (
        <Empty title={t('The server has no tools', '该服务器没有工具')} />
      ) : (
        <Lines>
          {tools.map((tool) => (
            <ToolLine key={tool.name} tool={tool} {...props} />
          ))}
        </Lines>
      )}
    </Section>
  );
}
