import { TextInput } from '@mantine/core';
import type { GetInputPropsReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { slugOf } from '../format';
import { t } from '../language';
import { SecretInput } from '../ui/form';

export type Forge = 'github' | 'gitlab';

export const FORGES: Record<Forge, string> = { github: 'GitHub', gitlab: 'GitLab' };

export const forgeIn = (url: string): Forge | undefined =>
  (Object.keys(FORGES) as Forge[]).find((forge) => URL.parse(url.trim())?.hostname.includes(forge));

/** A workspace's short name, from the address of any page of its repository. */
export const slugIn = (url: string): string =>
  slugOf(/([^/]+?)(\.git)?[/\s]*$/.exec(url.replace(/\/(-|tree|blob)\/.*/, ''))?.[1] ?? '');

export const GitUrlInput = (props: GetInputPropsReturnType & { description: string }): ReactNode => (
  <TextInput
    label={t('Git URL', 'Git 地址')}
    placeholder="https://github.com/acme/shop"
    inputMode="url"
    autoCapitalize="none"
    {...props}
  />
);

export const ForgeTokenInput = (props: GetInputPropsReturnType & { placeholder?: string | undefined }): ReactNode => (
  <SecretInput
    label={t('Token', '令牌')}
    description={t(
      'One that may push branches and open pull requests. It is stored encrypted, and never given to a bot.',
      '需要有推送分支和提交合并请求的权限。令牌加密保存，不会交给机器人。',
    )}
    {...props}
  />
);
