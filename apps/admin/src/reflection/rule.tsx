import { Checkbox } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api, client } from '../api/client';
import { t } from '../language';
import { useRights } from '../session/session';
import { Form, touchedIn } from '../ui/form';
import { Card, Section } from '../ui/page';

export function ReflectionRule(): ReactNode {
  const { readsGroupsSince, goesLive } = api.useSuspenseQuery('get', '/api/v1/company/reflection').data;
  const form = useForm({ initialValues: { readsGroups: readsGroupsSince !== null, goesLive } });
  const mayChange = useRights().can('update', 'Company');
  return (
    <Section
      title={t('Reflection', '反思')}
      about={t(
        'Bots learn from rooms that feed their memory, and from requests that people have shared.',
        '机器人会从可进入其记忆的群，以及大家主动分享的请求中学习。',
      )}
    >
      <Card>
        <Form
          form={form}
          done={t('Saved', '已保存')}
          isReadOnly={!mayChange}
          submit={() => client.PATCH('/api/v1/company/reflection', { body: touchedIn(form) })}
        >
          <Checkbox
            label={t('Bots may learn from every group, private ones too', '机器人可以从所有群（含私有群）中学习')}
            description={t('Only from what is said from now on. Tell your people.', '仅限从现在起的内容。请告知同事。')}
            {...form.getInputProps('readsGroups', { type: 'checkbox' })}
          />
          <Checkbox
            label={t('A proposal that passes the gate goes live by itself', '通过验证的建议自动生效')}
            description={t('One that changes a script still waits for a maintainer.', '修改脚本的建议仍需维护者确认。')}
            {...form.getInputProps('goesLive', { type: 'checkbox' })}
          />
        </Form>
      </Card>
    </Section>
  );
}
