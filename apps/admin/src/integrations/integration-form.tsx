import { MultiSelect, NativeSelect, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { answerOf, client } from '../api/client';
import { useBots } from '../api/pages';
import type { Integration } from '../api/types';
import { t } from '../language';
import { STORED_SECRET } from '../names';
import { Chips } from '../ui/chips';
import { Form, given, SecretInput, touchedIn } from '../ui/form';
import { AUTHS, KINDS, POLICIES, POLICY_SUBJECTS } from './words';

type Values = Omit<Integration, 'id' | 'sandboxUrl' | 'tools' | 'authName'> & { authName: string; secret: string };

const BLANK: Values = {
  slug: '',
  kind: 'http',
  url: '',
  auth: 'bearer',
  authName: '',
  secret: '',
  description: '',
  policy: 'ask',
  bots: [],
};

const FIELDS = {
  slug_taken: 'slug',
  secret_refused: 'secret',
  private_address: 'url',
  host_unreachable: 'url',
  integration_redirects: 'url',
  not_mcp: 'url',
  account_can_write: 'authName',
};

const ADDRESSES: Record<Integration['kind'], string> = {
  http: 'https://crm.example/v1',
  mcp: 'https://tracker.example/mcp',
  database: 'postgres://db.acme.example:5432/shop',
};

function valuesOf({ id: _id, sandboxUrl: _inner, tools: _tools, authName, ...plain }: Integration): Values {
  return { ...plain, authName: authName ?? '', secret: '' };
}

/** Without what was typed into a field that the chosen auth hides. */
function credentialOf({
  auth,
  authName,
  secret,
}: Values): Pick<Integration, 'auth' | 'authName'> & { secret?: string } {
  return { auth, authName: AUTHS[auth].named ? authName : null, secret: auth === 'none' ? undefined : given(secret) };
}

export function IntegrationForm({ saved, onDone }: { saved?: Integration; onDone: (slug: string) => void }): ReactNode {
  const bots = useBots().map(({ slug, name }) => ({ value: slug, label: name }));
  const form = useForm<Values>({ initialValues: saved ? valuesOf(saved) : BLANK });
  const { kind, auth } = form.values;
  const { named } = AUTHS[auth];
  const isDatabase = kind === 'database';
  function chooseKind(chosen: Integration['kind']): void {
    const usual =
      chosen === 'database'
        ? ({ auth: 'basic', policy: 'allow' } as const)
        : { auth: BLANK.auth, policy: BLANK.policy };
    form.setValues({ kind: chosen, ...((isDatabase || chosen === 'database') && usual) });
  }

  async function submit(values: Values): Promise<void> {
    const touched = touchedIn(form);
    const isCredentialNew = 'auth' in touched || 'authName' in touched || 'secret' in touched;
    const { slug } = await answerOf(
      saved
        ? client.PATCH('/api/v1/integrations/{integration}', {
            params: { path: { integration: saved.slug } },
            body: { ...touched, ...(isCredentialNew && credentialOf(values)) },
          })
        : client.POST('/api/v1/integrations', { body: { ...values, ...credentialOf(values) } }),
    );
    onDone(slug);
  }

  return (
    <Form
      form={form}
      submit={submit}
      fields={FIELDS}
      label={saved ? t('Save', '保存') : t('Add', '添加')}
      done={t('Saved. It holds from the next call.', '已保存，从下一次调用起生效。')}
    >
      {!saved && (
        <>
          <Chips label={t('Kind', '类型')} options={KINDS} value={kind} onChange={chooseKind} />
          <TextInput
            label={t('Short name', '英文标识')}
            placeholder="crm"
            autoCapitalize="none"
            {...form.getInputProps('slug')}
          />
        </>
      )}
      <TextInput
        label={t('Address', '服务地址')}
        placeholder={ADDRESSES[kind]}
        description={
          isDatabase &&
          t(
            'PostgreSQL, MySQL or MariaDB. A whole connection string will do.',
            '支持 PostgreSQL、MySQL 和 MariaDB，可以直接粘贴连接串。',
          )
        }
        inputMode="url"
        autoCapitalize="none"
        {...form.getInputProps('url')}
      />
      {isDatabase ? (
        <TextInput
          label={t('User name', '用户名')}
          description={t('An account that may write is refused.', '有写入权限的账号会被拒绝。')}
          autoCapitalize="none"
          {...form.getInputProps('authName')}
        />
      ) : (
        <SimpleGrid cols={{ base: 1, xs: named ? 2 : 1 }} spacing="sm">
          <NativeSelect
            label={t('Authentication', '认证方式')}
            data={Object.entries(AUTHS).map(([value, { label }]) => ({ value, label }))}
            {...form.getInputProps('auth')}
          />
          {named && <TextInput {...named} autoCapitalize="none" {...form.getInputProps('authName')} />}
        </SimpleGrid>
      )}
      {auth !== 'none' && (
        <SecretInput
          label={isDatabase ? t('Password', '密码') : t('Secret', '密钥')}
          placeholder={saved && saved.auth !== 'none' ? STORED_SECRET : undefined}
          description={t(
            'It is stored encrypted, sent only to this address, and never given to a bot. Use one with few rights.',
            '密钥加密保存，只发往该地址，不会交给机器人。请使用权限尽量小的密钥。',
          )}
          {...form.getInputProps('secret')}
        />
      )}
      <Textarea
        label={t('What it is for', '用途')}
        description={t('Its bots are told this.', '这段话会告诉获得授权的机器人。')}
        autosize
        minRows={2}
        maxRows={8}
        {...form.getInputProps('description')}
      />
      <NativeSelect
        label={POLICY_SUBJECTS[kind]}
        description={kind === 'http' && t('GET, HEAD and OPTIONS always pass.', 'GET、HEAD 和 OPTIONS 总是放行。')}
        data={Object.entries(POLICIES).map(([value, label]) => ({ value, label }))}
        {...form.getInputProps('policy')}
      />
      <MultiSelect
        label={t('Bots', '机器人')}
        description={t(
          'Whoever may talk to one of them can have it used.',
          '能与这些机器人对话的人，都能让它使用该集成。',
        )}
        data={bots}
        searchable
        hidePickedOptions
        {...form.getInputProps('bots')}
      />
    </Form>
  );
}
