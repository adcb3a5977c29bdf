import { Checkbox, Select, type SelectProps, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import { answerOf, client } from '../api/client';
import type { Member } from '../api/types';
import { t } from '../language';
import { ROLES } from '../names';
import { useRights } from '../session/session';
import { Form, given, touchedIn } from '../ui/form';
import { type Invited, InvitationLink } from './invitation-link';

function RoleSelect(props: SelectProps): ReactNode {
  const { can } = useRights();
  const roles = Object.entries(ROLES).filter(([role]) => can('create', 'Member', { role }));
  return (
    <Select
      label={t('Role', '角色')}
      description={ROLES[props.value as Member['role']].about}
      data={roles.map(([value, { name }]) => ({ value, label: name }))}
      maxDropdownHeight={300}
      {...props}
    />
  );
}

export function Invite(): ReactNode {
  const form = useForm({ initialValues: { email: '', name: '', role: 'member' as Member['role'] } });
  const [invited, setInvited] = useState<Invited>();
  if (invited) return <InvitationLink {...invited} />;
  const submit = async (values: typeof form.values): Promise<void> =>
    setInvited(await answerOf(client.POST('/api/v1/members', { body: { ...values, name: given(values.name) } })));
  return (
    <Form form={form} submit={submit} label={t('Invite', '邀请')} fields={{ email_taken: 'email' }}>
      <TextInput
        label={t('E-mail address', '邮箱')}
        inputMode="email"
        data-autofocus
        {...form.getInputProps('email')}
      />
      <TextInput label={t('Name (optional)', '姓名（可选）')} {...form.getInputProps('name')} />
      <RoleSelect {...form.getInputProps('role')} />
    </Form>
  );
}

export function EditMember({ member, close }: { member: Member; close: () => void }): ReactNode {
  const { id, name, role, readsDirectChats } = member;
  const form = useForm({ initialValues: { name, role, readsDirectChats } });
  const mayEntrust = useRights().can('entrust', 'Member', member) && member.status === 'active';
  const [invited, setInvited] = useState<Invited>();
  async function submit(): Promise<void> {
    const [params, body] = [{ path: { id } }, touchedIn(form)];
    await client.PATCH('/api/v1/members/{id}', { params, body });
    // A change of role ends an invitation.
    if (body.role && member.status === 'invited')
      setInvited(await answerOf(client.POST('/api/v1/members/{id}/invitation', { params })));
    else close();
  }
  if (invited) return <InvitationLink {...invited} />;
  return (
    <Form form={form} fields={{ last_owner: 'role' }} submit={submit}>
      <TextInput label={t('Name', '姓名')} data-autofocus {...form.getInputProps('name')} />
      <RoleSelect {...form.getInputProps('role')} />
      {mayEntrust && (
        <Checkbox
          label={t("May read other people's direct chats", '可查看他人的私聊')}
          description={t(
            'Every reading is recorded, and the person whose chat it is can see that.',
            '每次查看都会被记录，私聊的主人也能看到这些记录。',
          )}
          {...form.getInputProps('readsDirectChats', { type: 'checkbox' })}
        />
      )}
    </Form>
  );
}
