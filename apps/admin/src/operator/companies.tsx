import { NumberInput, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { answerOf, client } from '../api/client';
import { usePages } from '../api/pages';
import type { ItemOf } from '../api/types';
import { OperatorDeletion } from '../company/operator-deletion';
import { slugOf } from '../format';
import { t } from '../language';
import { type Invited, InvitationLink } from '../members/invitation-link';
import { ActionMenu } from '../ui/actions';
import { Dialog } from '../ui/dialog';
import { Form } from '../ui/form';
import { Empty } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { Notice, Status } from '../ui/status';
import { CompanyBilling } from './company-billing';

type Tenant = ItemOf<'/api/v1/operator/tenants'>;

export function NewCompany(): ReactNode {
  const form = useForm({ initialValues: { name: '', slug: '', ownerEmail: '' } });
  const [made, setMade] = useState<Invited & { warnings: string[] }>();
  if (made)
    return (
      <Stack>
        <InvitationLink {...made} />
        {made.warnings.map((warning) => (
          <Notice key={warning} tone="warning">
            {warning}
          </Notice>
        ))}
      </Stack>
    );
  const submit = async (values: typeof form.values): Promise<void> =>
    setMade(
      await answerOf(
        client.POST('/api/v1/operator/tenants', { body: { ...values, slug: values.slug || slugOf(values.name) } }),
      ),
    );
  return (
    <Form form={form} submit={submit} label={t('Create and invite', '创建并邀请')} fields={{ slug_taken: 'slug' }}>
      <TextInput label={t('Company name', '公司名称')} data-autofocus {...form.getInputProps('name')} />
      <TextInput
        label={t('Short name', '英文标识')}
        placeholder={slugOf(form.values.name)}
        description={t(
          'Latin letters and digits. People type it for single sign-on.',
          '使用英文字母和数字，单点登录时需要输入。',
        )}
        {...form.getInputProps('slug')}
      />
      <TextInput
        label={t("Owner's e-mail address", '所有者的邮箱')}
        inputMode="email"
        {...form.getInputProps('ownerEmail')}
      />
    </Form>
  );
}

function EditCompany({ tenant, close }: { tenant: Tenant; close: () => void }): ReactNode {
  const form = useForm<{ name: string; concurrentTurns: number | ''; sandboxImage: string }>({
    initialValues: {
      name: tenant.name,
      concurrentTurns: tenant.concurrentTurns ?? '',
      sandboxImage: tenant.sandboxImage ?? '',
    },
  });
  const submit = ({ name, concurrentTurns, sandboxImage }: typeof form.values): Promise<void> =>
    client
      .PATCH('/api/v1/operator/tenants/{id}', {
        params: { path: { id: tenant.id } },
        body: {
          name,
          concurrentTurns: concurrentTurns === '' ? null : concurrentTurns,
          sandboxImage: sandboxImage.trim() || null,
        },
      })
      .then(close);
  return (
    <Form form={form} submit={submit}>
      <TextInput label={t('Company name', '公司名称')} data-autofocus {...form.getInputProps('name')} />
      <NumberInput
        label={t('Turns at once', '同时进行的任务数')}
        placeholder={t("Its plan's, or the installation's default", '按套餐或系统默认值')}
        {...form.getInputProps('concurrentTurns')}
      />
      <TextInput
        label={t('Sandbox image', '沙箱镜像')}
        placeholder={t("The installation's own", '使用系统默认镜像')}
        autoCapitalize="none"
        {...form.getInputProps('sandboxImage')}
      />
    </Form>
  );
}

export function Companies(): ReactNode {
  const list = usePages(['tenants'], (query) => client.GET('/api/v1/operator/tenants', { params: { query } }), 100);
  const [invited, setInvited] = useState<Invited>();
  const [edited, setEdited] = useState<Tenant>();
  const [billed, setBilled] = useState<Tenant>();
  const [doomed, setDoomed] = useState<Tenant>();
  function menuOf(tenant: Tenant): ReactNode {
    const params = { path: { id: tenant.id } };
    const suspend = (suspended: boolean) => (): Promise<unknown> =>
      client.PATCH('/api/v1/operator/tenants/{id}', { params, body: { suspended } });
    return (
      <ActionMenu
        of={tenant.name}
        actions={[
          { label: t('Edit', '编辑'), run: () => setEdited(tenant) },
          { label: t('Plan and credits', '套餐与抵扣金'), run: () => setBilled(tenant) },
          {
            label: t('Invite its owner again', '重新邀请所有者'),
            run: async () =>
              setInvited(await answerOf(client.POST('/api/v1/operator/tenants/{id}/invitation', { params }))),
          },
          tenant.suspended
            ? { label: t('Resume', '恢复'), run: suspend(false) }
            : {
                label: t('Suspend', '暂停'),
                run: suspend(true),
                warning: t(
                  `Nobody at ${tenant.name} will get in, and its bots will take no new work. Nothing is removed.`,
                  `${tenant.name} 的所有人将无法进入，其机器人不再接受新任务。数据不会被删除。`,
                ),
              },
          { label: t('Delete', '删除'), run: () => setDoomed(tenant) },
        ]}
      />
    );
  }
  return (
    <>
      <Rows
        label={t('Companies', '公司')}
        list={list}
        keyOf={({ id }) => id}
        empty={
          <Empty title={t('No company yet', '还没有公司')}>
            {t('Create one, and its owner gets an invitation.', '创建公司后，其所有者会得到一份邀请。')}
          </Empty>
        }
        columns={[
          { title: t('Company', '公司'), width: '2fr', cell: ({ name, slug }) => <Named name={name} below={slug} /> },
          {
            title: t('Turns at once', '同时任务数'),
            isWide: true,
            cell: ({ concurrentTurns }) => <Quiet>{concurrentTurns ?? t('Default', '默认')}</Quiet>,
          },
          {
            title: t('Status', '状态'),
            width: '110px',
            cell: ({ suspended }) => (
              <Status tone={suspended ? 'warning' : 'good'}>
                {suspended ? t('Suspended', '已暂停') : t('Active', '正常')}
              </Status>
            ),
          },
          { width: '28px', cell: menuOf },
        ]}
      />
      {invited && (
        <Dialog title={t('Invitation', '邀请')} onClose={() => setInvited(undefined)}>
          <InvitationLink {...invited} />
        </Dialog>
      )}
      {billed && (
        <Dialog title={billed.name} size="lg" onClose={() => setBilled(undefined)}>
          <CompanyBilling id={billed.id} />
        </Dialog>
      )}
      {doomed && <OperatorDeletion tenant={doomed} close={() => setDoomed(undefined)} />}
      {edited && (
        <Dialog title={edited.name} onClose={() => setEdited(undefined)}>
          <EditCompany tenant={edited} close={() => setEdited(undefined)} />
        </Dialog>
      )}
    </>
  );
}
