import { Anchor, Button, Divider, Group, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useEffect, useState } from 'react';
import { Link, useSearchParams } from 'wouter';
import { client } from '../api/client';
import { t } from '../language';
import { enter } from '../session/realm';
import { useSession } from '../session/session';
import { Form, SecretInput } from '../ui/form';
import { Notice } from '../ui/status';
import { Door, EmailInput } from './door';
import { goIn, leaveForProvider, useAddressee, useLinkCode } from './entering';

const LAST_COMPANY = 'workmate-short-name';

const PROBLEMS = new Map([
  [
    'single_sign_on_expired',
    t(
      'The sign-in took too long, or began in another browser. Try again.',
      '登录超时，或是在另一个浏览器中发起的，请重试。',
    ),
  ],
  [
    'email_unverified',
    t('The identity provider gave no verified e-mail address for you.', '身份提供方没有提供你的已验证邮箱。'),
  ],
  [
    'not_a_member',
    t(
      'You are not a member of this company. Ask an admin for an invitation.',
      '你不是这家公司的成员，请向管理员索取邀请。',
    ),
  ],
  ['tenant_suspended', t("This company is suspended. Ask the service's operator.", '本公司已被暂停，请联系运营方。')],
]);

const wantedPath = (): string =>
  location.pathname === '/sign-in' ? '/' : location.pathname + location.search + location.hash;

function ByPassword(): ReactNode {
  const form = useForm({ initialValues: { email: '', password: '' } });
  return (
    <Form
      form={form}
      label={t('Sign in', '登录')}
      isFullWidth
      submit={(body) => goIn(client.POST('/api/v1/session/password', { body }), wantedPath())}
    >
      <EmailInput {...form.getInputProps('email')} />
      <SecretInput label={t('Password', '密码')} autoComplete="current-password" {...form.getInputProps('password')} />
    </Form>
  );
}

function ByProvider({ company }: { company: string | null }): ReactNode {
  const form = useForm({ initialValues: { company: company ?? localStorage.getItem(LAST_COMPANY) ?? '' } });
  function submit(values: typeof form.values): Promise<never> {
    localStorage.setItem(LAST_COMPANY, values.company);
    return leaveForProvider(values.company, wantedPath().replace(/#[^]{500,}/, ''));
  }
  return (
    <Form form={form} label={t('Continue', '继续')} isFullWidth submit={submit}>
      <TextInput
        label={t("Your company's short name", '公司标识（英文）')}
        autoCapitalize="none"
        {...form.getInputProps('company')}
      />
    </Form>
  );
}

/** It takes a click, since chat previews open links too, and so that nobody is signed in as someone else unawares. */
function ByLink({ code }: { code: string }): ReactNode {
  const [form, { member, tenant }] = [useForm({ initialValues: {} }), useAddressee(code)];
  return (
    <Form
      form={form}
      label={t('Continue', '继续')}
      isFullWidth
      submit={() => goIn(client.POST('/api/v1/session/link', { body: { code } }), '/chat')}
    >
      <Text>
        {t(
          `You are signing in to ${tenant.name} as ${member.name}.`,
          `你将以 ${member.name} 的身份登录 ${tenant.name}。`,
        )}
      </Text>
    </Form>
  );
}

export default function SignIn(): ReactNode {
  const [{ allowsSignUp, hasOperator }, [query], code] = [useSession(), useSearchParams(), useLinkCode()];
  const [usesProvider, setUsesProvider] = useState(query.has('company'));
  const [entered, next, problem] = [query.get('entered'), query.get('next'), query.get('problem')];
  useEffect(() => {
    if (entered && /^[\da-f-]{36}$/.test(entered)) enter(entered, next ?? '/');
  }, [entered, next]);

  const title = t('Sign in to Workmate', '登录 Workmate');
  if (entered) return null;
  if (code.startsWith('wml_'))
    return (
      <Door key={code} title={title}>
        <ByLink code={code} />
      </Door>
    );
  return (
    <Door title={title} isSignIn>
      {problem && (
        <Notice tone="bad">
          {PROBLEMS.get(problem) ??
            t('The identity provider did not confirm the sign-in.', '身份提供方没有确认这次登录。')}
        </Notice>
      )}
      {!hasOperator && (
        <Notice tone="plain">
          {t(
            'Setting Workmate up? Open the link that it printed when it started.',
            '首次使用？请打开 Workmate 启动时输出的链接。',
          )}
        </Notice>
      )}
      {usesProvider ? <ByProvider company={query.get('company')} /> : <ByPassword />}
      <Group justify="space-between">
        <Anchor component={Link} href="/reset">
          {t('Forgot your password?', '忘记密码？')}
        </Anchor>
        {allowsSignUp && (
          <Anchor component={Link} href="/sign-up">
            {t('Create a company', '注册公司')}
          </Anchor>
        )}
      </Group>
      <Divider color="var(--line)" />
      <Button variant="default" onClick={() => setUsesProvider(!usesProvider)}>
        {usesProvider ? t('Use a password', '使用密码登录') : t('Use single sign-on', '使用单点登录')}
      </Button>
      <Text c="dimmed" size="xs">
        {t(
          'No password? Send /login to one of your bots in a direct chat (in Slack, !login).',
          '没有密码？在与机器人的私聊中发送 /login（Slack 中为 !login）。',
        )}
      </Text>
    </Door>
  );
}
