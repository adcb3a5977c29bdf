import type { ReactNode } from 'react';
import { t } from '../language';
import { Page } from '../ui/page';
import { Trail } from './trail';

export default function AuditPage(): ReactNode {
  return (
    <Page
      title={t('Audit trail', '审计记录')}
      about={t(
        "Sign-ins, changes to people's rights, pushes, and readings of direct chats. Nobody can edit it.",
        '登录、权限变更、推送和私聊查看记录。任何人都无法修改。',
      )}
    >
      <Trail />
    </Page>
  );
}
