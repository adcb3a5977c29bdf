import { NumberInput, SimpleGrid } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, bytesOf, client } from '../api/client';
import { saveAs } from '../api/transfers';
import { t } from '../language';
import { useCompany, useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { DialogButton } from '../ui/dialog';
import { Form, touchedIn } from '../ui/form';
import { Card, Page, Section } from '../ui/page';
import { Notice } from '../ui/status';
import { DeletionForm } from './deletion-form';
import { DeletionNotice } from './deletion-notice';

type Days = Record<'conversationDays' | 'logDays', number | ''>;

const FOR_GOOD = t('For good', '永久保留');

function Retention(): ReactNode {
  const { conversationDays, logDays } = api.useSuspenseQuery('get', '/api/v1/company/retention').data;
  const form = useForm<Days>({ initialValues: { conversationDays: conversationDays ?? '', logDays: logDays ?? '' } });
  const orNull = (days: number | '' | undefined): number | null | undefined => (days === '' ? null : days);
  const touched = touchedIn(form);
  const body = { conversationDays: orNull(touched.conversationDays), logDays: orNull(touched.logDays) };
  const isShorter =
    (body.conversationDays ?? Infinity) < (conversationDays ?? Infinity) ||
    (body.logDays ?? Infinity) < (logDays ?? Infinity);
  return (
    <Form
      form={form}
      done={t('Saved', '已保存')}
      label={isShorter ? t('Save and erase', '保存并抹除') : undefined}
      isReadOnly={!useRights().can('update', 'Company')}
      submit={() => client.PATCH('/api/v1/company/retention', { body })}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <NumberInput
          label={t('Days to keep conversations', '会话保留天数')}
          description={t('Messages, replies, attachments and their logs', '消息、回复、附件及其日志')}
          placeholder={FOR_GOOD}
          {...form.getInputProps('conversationDays')}
        />
        <NumberInput
          label={t('Days to keep logs', '日志保留天数')}
          description={t("Prompts, tools' output and model calls", '提示词、工具输出和模型调用')}
          placeholder={t('As long as conversations', '与会话相同')}
          {...form.getInputProps('logDays')}
        />
      </SimpleGrid>
      {isShorter && (
        <Notice tone="warning">
          {t(
            'What is older is erased as soon as you save, and cannot be brought back.',
            '保存后，超期的内容会立即被抹除，且无法恢复。',
          )}
        </Notice>
      )}
    </Form>
  );
}

function Export(): ReactNode {
  const slug = useCompany()?.slug;
  const run = async (): Promise<void> =>
    saveAs(
      `workmate-${slug}.zip`,
      await bytesOf(client.POST('/api/v1/company/export', { body: { confirm: true }, parseAs: 'stream' })),
    );
  const warning = t(
    "The archive holds everyone's direct chats, and every member will see that you made it.",
    '压缩包中含有所有人的私聊，每位成员都会看到你进行了导出。',
  );
  return (
    <Section
      title={t('Export', '导出')}
      about={t(
        'One ZIP file with all records, repositories and attachments, and no stored keys or passwords. For a large company, use "workmate export" in a terminal.',
        '一个 ZIP 文件，含全部记录、仓库和附件，不含已保存的密钥或密码。数据量大时，请在终端使用“workmate export”。',
      )}
      actions={<ActionButton size="sm" label={t('Export everything', '导出全部数据')} warning={warning} run={run} />}
    >
      {null}
    </Section>
  );
}

function Deletion(): ReactNode {
  const { request } = api.useSuspenseQuery('get', '/api/v1/company/deletion').data;
  const slug = useCompany()?.slug ?? '';
  const when = t(
    'That happens in 7 days. Until then, an owner can call it off.',
    '删除将在 7 天后执行，在此之前所有者可以撤销。',
  );
  const button = request ? (
    <ActionButton
      size="sm"
      label={t('Keep the company', '撤销删除')}
      run={() => client.DELETE('/api/v1/company/deletion')}
    />
  ) : (
    <DialogButton
      variant="default"
      c="var(--bad)"
      label={t('Delete…', '删除…')}
      title={t('Delete the company', '删除公司')}
    >
      {() => (
        <DeletionForm slug={slug} when={when} submit={(body) => client.POST('/api/v1/company/deletion', { body })} />
      )}
    </DialogButton>
  );
  return (
    <Section
      title={t('Deletion', '删除公司')}
      about={t('Everything but the invoices goes, 7 days after you ask.', '申请 7 天后，除账单外的所有数据将被删除。')}
      actions={button}
    >
      {null}
    </Section>
  );
}

export default function DataPage(): ReactNode {
  const { can } = useRights();
  return (
    <Page title={t('Data', '数据')}>
      <DeletionNotice />
      <Section
        title={t('Retention', '保留期限')}
        about={t(
          'Workspaces, memory, bills and the audit trail do not expire.',
          '工作区、记忆、账单和审计记录不会过期。',
        )}
      >
        <Card>
          <Retention />
        </Card>
      </Section>
      {can('read', 'AllData') && <Export />}
      {can('delete', 'AllData') && <Deletion />}
    </Page>
  );
}
