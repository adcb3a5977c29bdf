import { NativeSelect, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { answerOf, bytesOf, client } from '../api/client';
import { saveAs } from '../api/transfers';
import type { Got } from '../api/types';
import { count } from '../format';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Copyable } from '../ui/code';
import { Page } from '../ui/page';
import { Notice } from '../ui/status';
import { Trail, type TrailAction } from './trail';

type Verdict = Got<'/api/v1/audit-trail/verification'>;

const KINDS: { value: NonNullable<TrailAction> | ''; label: string }[] = [
  { value: '', label: t('Everything', '全部') },
  { value: 'signed_in', label: t('Sign-ins', '登录') },
  { value: 'settings_changed', label: t('Changes of settings', '设置变更') },
  { value: 'member_changed', label: t('Changes of roles', '角色变更') },
  { value: 'approval_answered', label: t('Approvals', '审批') },
  { value: 'direct_chat_read', label: t('Readings of direct chats', '查看私聊') },
  { value: 'transcript_read', label: t('Readings of groups', '查看群聊') },
  { value: 'company_exported', label: t('Exports of the company', '导出公司数据') },
];

function wordsOf({ code, position, message }: Verdict['faults'][number]): string {
  const chinese = {
    changed: `第 ${position} 条记录被修改过。`,
    missing: `从第 ${position} 条起有记录缺失。`,
    cut_off: `第 ${position} 条及之后的记录缺失。`,
    rewritten: `第 ${position} 条及之前的哈希链被重写过。`,
    unchained: '有记录绕过哈希链被写入。',
  };
  return t(message, chinese[code]);
}

function Result({ verdict: { intact, entries, head, faults } }: { verdict: Verdict }): ReactNode {
  if (!intact)
    return (
      <Notice tone="bad">
        <Text fw={500}>{t('The audit trail is not intact. Tell the operator.', '审计记录不完整，请联系运营方。')}</Text>
        {faults.map((fault) => (
          <Text key={fault.message}>{wordsOf(fault)}</Text>
        ))}
      </Notice>
    );
  return (
    <Stack gap="xs">
      <Notice tone="good">
        {t(`The chain is intact. Entries checked: ${count(entries)}.`, `哈希链完好，已校验 ${count(entries)} 条记录。`)}
      </Notice>
      {head && (
        <Copyable
          label={t(
            'Keep this elsewhere, to show later that nothing was rewritten',
            '请另行保存，日后可用来证明记录未被重写',
          )}
          value={`workmate audit verify --head ${head.position}:${head.hash}`}
        />
      )}
    </Stack>
  );
}

const save = (format: 'csv' | 'jsonl') => async (): Promise<void> =>
  saveAs(
    `audit-trail.${format}`,
    await bytesOf(client.GET('/api/v1/audit-trail/export', { params: { query: { format } }, parseAs: 'stream' })),
  );

export default function AuditPage(): ReactNode {
  const [verdict, setVerdict] = useState<Verdict>();
  const [action, setAction] = useState<TrailAction>();
  const verify = async (): Promise<void> => setVerdict(await answerOf(client.GET('/api/v1/audit-trail/verification')));
  return (
    <Page
      title={t('Audit trail', '审计记录')}
      about={t(
        'Who signed in, and who changed, approved, read or exported what. Each entry is chained to the one before it.',
        '记录登录、变更、审批、查看和导出。每条记录都与前一条以哈希相连。',
      )}
      actions={
        <>
          <ActionButton size="sm" label={t('Export CSV', '导出 CSV')} run={save('csv')} />
          <ActionButton size="sm" label={t('Export with hashes', '导出可校验文件')} run={save('jsonl')} />
          <ActionButton size="sm" variant="filled" label={t('Verify', '校验')} run={verify} />
        </>
      }
    >
      {verdict && <Result verdict={verdict} />}
      <NativeSelect
        maw={260}
        aria-label={t('Kind of entry', '记录类型')}
        data={KINDS}
        value={action ?? ''}
        onChange={({ target }) => setAction(KINDS.find(({ value }) => value === target.value)?.value || undefined)}
      />
      <Trail action={action} />
    </Page>
  );
}
