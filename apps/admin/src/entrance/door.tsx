import {
  Anchor,
  Box,
  Group,
  type PasswordInputProps,
  Stack,
  Text,
  TextInput,
  type TextInputProps,
  Title,
} from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { switchLanguage, t } from '../language';
import logo from '../logo.svg';
import { SecretInput } from '../ui/form';
import { Guarded } from '../ui/guarded';

/** The frame of every page that comes before signing in. */
export function Door({
  title,
  about,
  isSignIn,
  children,
}: {
  title: string;
  about?: ReactNode;
  isSignIn?: boolean;
  children: ReactNode;
}): ReactNode {
  useDocumentTitle(`${title} · Workmate`);
  return (
    <Box component="main" maw={392} mx="auto" px="md" pt="clamp(32px, 12vh, 120px)" pb="xl">
      <Stack gap="lg">
        <img src={logo} alt="Workmate" width={36} height={36} />
        <Stack gap={4}>
          <Title>{title}</Title>
          {about && <Text c="dimmed">{about}</Text>}
        </Stack>
        <Guarded>{children}</Guarded>
        <Group justify="space-between">
          <Anchor component="button" c="dimmed" size="xs" lang={t('zh-CN', 'en')} onClick={switchLanguage}>
            {t('中文', 'English')}
          </Anchor>
          {!isSignIn && (
            <Anchor component={Link} href="/sign-in" c="dimmed" size="xs">
              {t('Sign in instead', '前往登录')}
            </Anchor>
          )}
        </Group>
      </Stack>
    </Box>
  );
}

export const EmailInput = (props: TextInputProps): ReactNode => (
  <TextInput
    label={t('E-mail address', '邮箱')}
    inputMode="email"
    autoCapitalize="none"
    autoComplete="username"
    {...props}
  />
);

export const NameInput = (props: TextInputProps): ReactNode => (
  <TextInput label={t('Your name', '你的姓名')} autoComplete="name" {...props} />
);

export const NewPasswordInput = (props: PasswordInputProps): ReactNode => (
  <SecretInput label={t('Password', '密码')} description={t('At least 12 characters', '至少 12 个字符')} {...props} />
);
