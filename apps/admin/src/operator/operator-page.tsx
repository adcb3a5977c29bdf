import { Group, Switch } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { PasswordForm } from '../account/password-form';
import { answerOf, api, client } from '../api/client';
import { t } from '../language';
import { useSession } from '../session/session';
import { ActionButton, useWork } from '../ui/actions';
import { Copyable } from '../ui/code';
import { DialogButton } from '../ui/dialog';
import { Card, Lines, Page, Section } from '../ui/page';
import { Named } from '../ui/rows';
import { Companies, NewCompany } from './companies';

function Operators(): ReactNode {
  const { operator: self } = useSession();
  const { items } = api.useSuspenseQuery('get', '/api/v1/operator/operators').data;
  const [link, setLink] = useState<string>();
  const invite = async (): Promise<void> => setLink((await answerOf(client.POST('/api/v1/operator/links'))).url);
  return (
    <Section
      title={t('Operators', '运营者')}
      actions={<ActionButton label={t('Add an operator', '添加运营者')} run={invite} />}
    >
      {link && (
        <Copyable
          label={t('Link for the new operator', '新运营者的链接')}
          value={link}
          about={t('It works once, for a day.', '一天内有效，仅可使用一次。')}
        />
      )}
      <Lines>
        {items.map(({ id, name, email }) => (
          <Group key={id} wrap="nowrap">
            <Named name={name} below={email} />
            {id === self?.id ? (
              <DialogButton variant="default" size="xs" label={t('Change password', '修改密码')}>
                {(close) => <PasswordForm email={email} hasPassword isOperators onDone={close} />}
              </DialogButton>
            ) : (
              <ActionButton
                label={t('Remove', '移除')}
                warning={t(`${name} will no longer be an operator.`, `${name} 将不再是运营者。`)}
                run={() => client.DELETE('/api/v1/operator/operators/{id}', { params: { path: { id } } })}
              />
            )}
          </Group>
        ))}
      </Lines>
    </Section>
  );
}

export default function OperatorPage(): ReactNode {
  const [{ allowsSignUp }, { follow }] = [useSession(), useWork()];
  return (
    <Page
      title={t('Companies', '公司')}
      about={t(
        'As an operator you see that a company exists and what it owes, and nothing that is in it.',
        '运营者只能看到有哪些公司及其账单，看不到公司内的任何内容。',
      )}
      actions={<DialogButton label={t('New company', '新建公司')}>{() => <NewCompany />}</DialogButton>}
    >
      <Card>
        <Switch
          label={t('Let companies sign up by themselves', '允许公司自助注册')}
          description={t(
            'Anyone who can reach this address can then create a company and run bots here.',
            '开启后，任何能访问此地址的人都可以创建公司并运行机器人。',
          )}
          checked={allowsSignUp}
          onChange={({ target }) =>
            follow(client.PATCH('/api/v1/operator/settings', { body: { allowsSignUp: target.checked } }))
          }
        />
      </Card>
      <Operators />
      <Section title={t('All companies', '全部公司')}>
        <Companies />
      </Section>
    </Page>
  );
}
