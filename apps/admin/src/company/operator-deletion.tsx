import type { ReactNode } from 'react';
import { client } from '../api/client';
import { t } from '../language';
import { Dialog } from '../ui/dialog';
import { toast } from '../ui/toasts';
import { DeletionForm } from './deletion-form';

interface Props {
  tenant: { id: string; slug: string; name: string };
  close: () => void;
}

export function OperatorDeletion({ tenant: { id, slug, name }, close }: Props): ReactNode {
  async function submit(body: { confirm: string }): Promise<void> {
    await client.POST('/api/v1/operator/tenants/{id}/deletion', { params: { path: { id } }, body });
    toast(t(`${name} is being deleted, and will leave this list shortly.`, `正在删除 ${name}，稍后将从列表中消失。`));
    close();
  }
  return (
    <Dialog title={name} onClose={close}>
      <DeletionForm
        slug={slug}
        when={t('It begins now, and cannot be stopped.', '删除立即开始，且无法中止。')}
        submit={submit}
      />
    </Dialog>
  );
}
