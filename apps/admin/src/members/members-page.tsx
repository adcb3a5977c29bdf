import { Button, Checkbox, Group, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { answerOf, client } from '../api/client';
import { usePages } from '../api/pages';
import type { Member } from '../api/types';
import { t } from '../language';
import { ROLES } from '../names';
import { useRights } from '../session/session';
import { ActionMenu } from '../ui/actions';
import { Dialog, DialogButton } from '../ui/dialog';
import { Empty, Page } from '../ui/page';
import { Named, Rows } from '../ui/rows';
import { Status } from '../ui/status';
import { type Invited, InvitationLink } from './invitation-link';
import { EditMember, Invite } from './member-forms';

const STATUS = {
  active: ['good', t('Active', '已加入')],
  invited: ['plain', t('Invited', '已邀请')],
  removed: ['plain', t('Removed', '已移除')],
} as const;

function Members({ q, removed }: { q: string; removed: boolean }): ReactNode {
  const { can } = useRights();
  const list = usePages(
    ['members', q, removed],
    (page) => client.GET('/api/v1/members', { params: { query: { ...page, q, removed: String(removed) } } }),
    500,
  );
  const [edited, setEdited] = useState<Member>();
  const [invited, setInvited] = useState<Invited>();

  function menuOf(member: Member): ReactNode {
    if (!can('update', 'Member', member)) return null;
    const [{ name }, params] = [member, { path: { id: member.id } }];
    const remove = (): Promise<unknown> => client.DELETE('/api/v1/members/{id}', { params });
    return (
      <ActionMenu
        of={name}
        actions={[
          !removed && { label: t('Edit', '编辑'), run: () => setEdited(member) },
          member.status === 'invited' && {
            label: t('Invite again', '重新邀请'),
            run: async () => setInvited(await answerOf(client.POST('/api/v1/members/{id}/invitation', { params }))),
          },
          !removed && {
            label: t('Remove', '移除'),
            run: remove,
            warning: t(
              `${name} loses their tokens, sign-ins and chat access at once.`,
              `${name} 的令牌、登录和聊天权限将立即失效。`,
            ),
          },
          {
            label: removed ? t('Erase', '抹除') : t('Remove and erase', '移除并抹除'),
            async run() {
              if (!removed) await remove();
              await client.POST('/api/v1/members/{id}/erase', { params, body: { confirm: true } });
            },
            warning: t(
              `All that ${name} has said is erased for good, with the memory and logs that hold it. This cannot be undone.`,
              `${name} 说过的所有内容，以及含有这些内容的记忆和日志，都将被永久抹除，无法恢复。`,
            ),
          },
        ]}
      />
    );
  }

  return (
    <>
      <Rows
        label={t('Members', '成员')}
        list={list}
        keyOf={({ id }) => id}
        empty={<Empty title={t('Nobody by that name', '没有匹配的成员')} />}
        columns={[
          {
            title: t('Name', '姓名'),
            width: '2fr',
            cell: ({ name, email }) => <Named name={name} below={email ?? t('Known from a chat', '来自聊天平台')} />,
          },
          {
            title: t('Role', '角色'),
            cell: ({ role, readsDirectChats }) => (
              <Named name={ROLES[role].name} below={readsDirectChats && t('Reads direct chats', '可查看私聊')} />
            ),
          },
          {
            title: t('Status', '状态'),
            isWide: true,
            cell: ({ status }) => <Status tone={STATUS[status][0]}>{STATUS[status][1]}</Status>,
          },
          { width: '28px', cell: menuOf },
        ]}
      />
      {edited && (
        <Dialog title={edited.name} onClose={() => setEdited(undefined)}>
          <EditMember member={edited} close={() => setEdited(undefined)} />
        </Dialog>
      )}
      {invited && (
        <Dialog title={t('Invitation', '邀请')} onClose={() => setInvited(undefined)}>
          <InvitationLink {...invited} />
        </Dialog>
      )}
    </>
  );
}

export default function MembersPage(): ReactNode {
  const [typed, setTyped] = useState('');
  const [q] = useDebouncedValue(typed, 200);
  const [removed, setRemoved] = useState(false);
  const search = t('Search members', '搜索成员');
  const actions = useRights().can('create', 'Member') && (
    <>
      <Button component={Link} href="/members/import" variant="default">
        {t('Import a CSV', '导入 CSV')}
      </Button>
      <DialogButton label={t('Invite a member', '邀请成员')}>{() => <Invite />}</DialogButton>
    </>
  );
  return (
    <Page
      title={t('Members', '成员')}
      about={t(
        'Colleagues who write to a bot in your chat join by themselves.',
        '在聊天平台上与机器人对话的同事会自动加入。',
      )}
      actions={actions}
    >
      <Group justify="space-between">
        <TextInput
          type="search"
          w={320}
          maw="100%"
          maxLength={200}
          leftSection={<Search />}
          aria-label={search}
          placeholder={search}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Checkbox
          label={t('Show removed members', '查看已移除的成员')}
          checked={removed}
          onChange={(event) => setRemoved(event.target.checked)}
        />
      </Group>
      <Members q={q} removed={removed} />
    </Page>
  );
}
