import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../language';
import { Copyable } from '../ui/code';
import { Notice } from '../ui/status';

export interface Invited {
  inviteUrl: string;
  mailed: boolean;
}

export function InvitationLink({ inviteUrl, mailed }: Invited): ReactNode {
  return (
    <Stack>
      <Notice tone={mailed ? 'good' : 'plain'}>
        {mailed
          ? t('The invitation has been mailed.', '邀请邮件已发出。')
          : t('No mail was sent. Pass this link on yourself.', '没有发送邮件，请自行转交此链接。')}
      </Notice>
      <Copyable
        label={t('Invitation link', '邀请链接')}
        value={inviteUrl}
        about={t('It works once, for 14 days, and is shown only now.', '14 天内有效，仅可使用一次，且只显示这一次。')}
      />
    </Stack>
  );
}
