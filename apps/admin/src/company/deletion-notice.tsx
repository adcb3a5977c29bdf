import type { ReactNode } from 'react';
import { api } from '../api/client';
import { fullTime } from '../format';
import { t } from '../language';
import { Notice } from '../ui/status';

/** Nothing, unless an owner has asked for the company to be deleted. */
export function DeletionNotice(): ReactNode {
  const request = api.useQuery('get', '/api/v1/company/deletion').data?.request;
  if (!request) return null;
  const [time, name] = [fullTime(request.dueAt), request.memberName];
  return (
    <Notice tone="warning">
      {t(
        `This company will be deleted on ${time}, as ${name} asked. Until then, an owner can call that off.`,
        `应 ${name} 的申请，本公司将于 ${time} 被删除。在此之前，所有者可以撤销。`,
      )}
    </Notice>
  );
}
