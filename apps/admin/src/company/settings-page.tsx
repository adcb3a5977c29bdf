import { Checkbox, NumberInput, SimpleGrid, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { t } from '../language';
import { STORED_SECRET } from '../names';
import { ReflectionRule } from '../reflection/rule';
import { useCompany, useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { Copyable } from '../ui/code';
import { Form, given, SecretInput, touchedIn } from '../ui/form';
import { Card, Page, Section } from '../ui/page';
import { Status } from '../ui/status';
import { WordsInput } from '../ui/words-input';
import { CompanyForm } from './company-form';

function MemoryLimits(): ReactNode {
  const form = useForm({ initialValues: api.useSuspenseQuery('get', '/api/v1/company').data.memory });
  return (
    <Form
      form={form}
      done={t('Saved', '已保存')}
      isReadOnly={!useRights().can('update', 'Company')}
      fields={{ 'memory.entryCharacters': 'entryCharacters', 'memory.scopeCharacters': 'scopeCharacters' }}
      submit={() => client.PATCH('/api/v1/company', { body: { memory: touchedIn(form) } })}
    >
      <SimpleGrid cols={2} maw={420}>
        <NumberInput label={t('Characters in an entry', '每条的字数上限')} {...form.getInputProps('entryCharacters')} />
        <NumberInput
          label={t('Characters in a scope', '每个范围的字数上限')}
          {...form.getInputProps('scopeCharacters')}
        />
      </SimpleGrid>
      <Checkbox
        label={t("Public groups feed the whole company's memory", '公开群的内容可进入全公司的记忆')}
        {...form.getInputProps('teamLearns', { type: 'checkbox' })}
      />
    </Form>
  );
}

function SingleSignOn(): ReactNode {
  const { redirectUri, settings } = api.useSuspenseQuery('get', '/api/v1/company/single-sign-on').data;
  const form = useForm({
    initialValues: { issuer: '', clientId: '', domains: [] as string[], ...settings, clientSecret: '' },
  });
  const [mayChange, company] = [useRights().can('update', 'SingleSignOn'), useCompany()];
  async function submit({ clientSecret, ...values }: typeof form.values): Promise<void> {
    await client.PUT('/api/v1/company/single-sign-on', { body: { ...values, clientSecret: given(clientSecret) } });
    form.setFieldValue('clientSecret', '');
  }
  const switchOff = settings && (
    <ActionButton
      size="sm"
      label={t('Switch off', '停用')}
      warning={t('People with no password will need /login to sign in.', '没有密码的人将需要通过 /login 登录。')}
      run={() => client.DELETE('/api/v1/company/single-sign-on')}
    />
  );
  return (
    <Section
      title={t('Single sign-on', '单点登录')}
      actions={<Status tone={settings ? 'good' : 'plain'}>{settings ? t('On', '已开启') : t('Off', '未开启')}</Status>}
      about={t(
        'Through your OpenID Connect provider. It can vouch for anyone, so only an owner can change it.',
        '通过你们的 OpenID Connect 提供方登录。它可以为任何人作保，因此只有所有者能修改。',
      )}
    >
      <Card>
        <Copyable label={t('Redirect URI, for your provider', '回调地址（填入提供方）')} value={redirectUri} />
        {settings && (
          <Copyable
            label={t('Sign-in page, for your people', '登录页面（发给同事）')}
            value={new URL(`/sign-in?company=${company?.slug}`, redirectUri).href}
          />
        )}
        <Form
          form={form}
          submit={submit}
          done={t('Saved', '已保存')}
          isReadOnly={!mayChange}
          beside={switchOff}
          fields={{ private_address: 'issuer' }}
        >
          <TextInput
            label={t('Issuer', '签发方（Issuer）')}
            placeholder="https://id.acme.example"
            {...form.getInputProps('issuer')}
          />
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <TextInput label="Client ID" autoComplete="off" {...form.getInputProps('clientId')} />
            <SecretInput
              label="Client secret"
              placeholder={settings ? STORED_SECRET : ''}
              {...form.getInputProps('clientSecret')}
            />
          </SimpleGrid>
          <WordsInput
            label={t('Domains that join without an invitation', '无需邀请即可加入的域名')}
            description={t('Leave it empty to let only invited people in.', '留空则只有受邀的人可以登录。')}
            separators={/[\s,，、;；]/}
            {...form.getInputProps('domains')}
          />
        </Form>
      </Card>
    </Section>
  );
}

export default function SettingsPage(): ReactNode {
  return (
    <Page title={t('Settings', '设置')}>
      <Section title={t('Company', '公司')}>
        <Card>
          <CompanyForm />
        </Card>
      </Section>
      <Section
        title={t('Memory', '记忆')}
        about={t('A lower limit cuts nothing that is stored.', '调低上限不会删减已有的内容。')}
      >
        <Card>
          <MemoryLimits />
        </Card>
      </Section>
      <ReflectionRule />
      <SingleSignOn />
    </Page>
  );
}
