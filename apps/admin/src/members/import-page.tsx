import { Button, FileInput, Group, Select, Text } from '@mantine/core';
import { skipToken, useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { answerOf, client, rawBody, SETTLED } from '../api/client';
import { explain } from '../api/problems';
import type { operations } from '../api/schema.generated';
import { refuseLarger, saveAs } from '../api/transfers';
import type { Member } from '../api/types';
import { count, several } from '../format';
import { t } from '../language';
import { ENCODINGS, ROLES } from '../names';
import { useSession } from '../session/session';
import { ActionButton } from '../ui/actions';
import { Empty, Page } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { Notice } from '../ui/status';
import { toCsv } from './csv';

type Import = operations['MembersController_import'];
type Row = Import['responses'][200]['content']['application/json']['items'][number];
type Encoding = NonNullable<NonNullable<Import['parameters']['query']>['encoding']>;

const MAX_MB = 2;

const PROBLEMS: Record<NonNullable<Row['problem']>, string> = {
  no_email: t('No e-mail address', '缺少邮箱'),
  bad_email: t('Not one e-mail address', '邮箱格式不对'),
  bad_name: t('The name is too long', '姓名过长'),
  bad_role: t('No such role', '没有这个角色'),
  extra_cells: t('More cells than headings', '单元格多于列标题'),
  repeated: t('Also in an earlier row', '与前面的行重复'),
  already_member: t('A member already', '已是成员'),
  role_not_allowed: t('You cannot give this role', '你无权授予此角色'),
};

async function send(file: File, encoding: Encoding, isPreview: boolean): Promise<Row[]> {
  refuseLarger(MAX_MB, file.name, file.size);
  return (
    await answerOf(
      client.POST('/api/v1/members/import', {
        params: { query: { encoding, preview: String(isPreview) } },
        ...rawBody(file),
      }),
    )
  ).items;
}

function Outcome({ rows }: { rows: Row[] }): ReactNode {
  const { sendsMail } = useSession();
  const invited = rows.filter(({ inviteUrl }) => inviteUrl);
  const links = [
    ['email', 'name', 'link'],
    ...invited.map(({ email, name = '', inviteUrl = '' }) => [email, name, inviteUrl]),
  ];
  return (
    <Notice tone="good">
      <Group justify="space-between">
        <Text flex="1 1 240px">
          {t(`${several(invited.length, 'invitation', '')} made.`, `已创建 ${count(invited.length)} 份邀请。`)}{' '}
          {sendsMail
            ? t('They are being mailed.', '邮件正在发送。')
            : t(
                'No mail is sent, so pass the links on. They are shown only now.',
                '不会发送邮件，请自行转交链接。链接只在此时提供。',
              )}
        </Text>
        <Button size="xs" onClick={() => saveAs('invitations.csv', toCsv(links))}>
          {t('Download the links', '下载邀请链接')}
        </Button>
      </Group>
    </Notice>
  );
}

export default function ImportPage(): ReactNode {
  const [picked, setPicked] = useState<{ file: File; at: number }>();
  const [encoding, setEncoding] = useState<Encoding>('utf-8');
  const [imported, setImported] = useState<Row[]>();
  const preview = useQuery({
    queryKey: ['import', picked?.at, encoding],
    queryFn: picked ? () => send(picked.file, encoding, true) : skipToken,
    ...SETTLED,
  });
  const resetPicker = useRef<() => void>(null);
  function pick(file: File | null): void {
    if (file) setPicked({ file, at: Date.now() });
    // So that the same file can be picked again once it is corrected.
    resetPicker.current?.();
  }
  const rows = imported ?? preview.data;
  const good = rows?.filter(({ problem }) => !problem).length ?? 0;

  return (
    <Page
      title={t('Import members', '导入成员')}
      parent={{ href: '/members', label: t('Members', '成员') }}
      about={t(
        `A CSV file of up to ${MAX_MB} MB and 5,000 rows, with a column headed "email" and, if you like, "name" and "role".`,
        `CSV 文件，不超过 ${MAX_MB} MB、5,000 行。须有“邮箱”列，可另有“姓名”和“角色”列。`,
      )}
    >
      {imported ? (
        <Outcome rows={imported} />
      ) : (
        <Group align="flex-end">
          <FileInput
            flex="1 1 240px"
            label={t('File', '文件')}
            placeholder={t('Choose a file', '选择文件')}
            accept=".csv,.tsv,.txt"
            value={picked?.file ?? null}
            resetRef={resetPicker}
            onChange={pick}
          />
          <Select
            w={260}
            label={t('Encoding', '编码')}
            data={ENCODINGS}
            value={encoding}
            onChange={(value) => setEncoding(value as Encoding)}
          />
          <ActionButton
            variant="filled"
            size="sm"
            disabled={good === 0}
            label={t(`Invite ${count(good)}`, `邀请 ${count(good)} 人`)}
            run={async () => picked && setImported(await send(picked.file, encoding, false))}
          />
        </Group>
      )}
      {preview.error && <Notice tone="bad">{explain(preview.error)}</Notice>}
      {rows && rows.length > good && (
        <Notice tone="warning">
          {t(
            `Left out: ${several(rows.length - good, 'row', '')}, listed first.`,
            `有 ${count(rows.length - good)} 行被跳过，已列在最前面。`,
          )}
        </Notice>
      )}
      {rows && (
        <Rows
          label={t('Rows of the file', '文件中的行')}
          list={{ items: rows.toSorted((a, b) => Number(!a.problem) - Number(!b.problem)) }}
          keyOf={({ line }) => line}
          empty={<Empty title={t('The file has no rows under its headings', '标题行之下没有内容')} />}
          columns={[
            { title: t('Line', '行号'), width: '44px', cell: ({ line }) => <Quiet>{line}</Quiet> },
            {
              title: t('Name', '姓名'),
              width: '2fr',
              cell: ({ name, email }) => <Named name={name ?? email} below={name && email} />,
            },
            {
              title: t('Role', '角色'),
              isWide: true,
              cell: ({ role }) => (
                <Quiet>{Object.hasOwn(ROLES, role) ? ROLES[role as Member['role']].name : role}</Quiet>
              ),
            },
            {
              title: t('Result', '结果'),
              width: '1.4fr',
              cell: ({ problem }) => (
                <Text c={problem ? 'var(--warning)' : 'dimmed'} lineClamp={2}>
                  {problem ? PROBLEMS[problem] : imported ? t('Invited', '已邀请') : t('Will be invited', '将被邀请')}
                </Text>
              ),
            },
          ]}
        />
      )}
    </Page>
  );
}
