import { Checkbox, Radio, SimpleGrid, Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { answerOf, api, client, SETTLED } from '../api/client';
import type { Bot, Got } from '../api/types';
import { t } from '../language';
import { useRights } from '../session/session';
import { Form, touchedIn } from '../ui/form';
import { Card } from '../ui/page';
import { Notice } from '../ui/status';
import { Connections } from './connections';

type Rules = Got<'/api/v1/bots/{bot}/egress'>;
type Values = Omit<Rules, 'hosts'> & { hosts: string };

const valuesOf = (rules: Rules): Values => ({ ...rules, hosts: rules.hosts.join('\n') });

function RulesForm({ bot, rules }: { bot: Bot; rules: Rules }): ReactNode {
  const presets = api.useSuspenseQuery('get', '/api/v1/host-presets', {}, SETTLED).data.items;
  const form = useForm<Values>({ initialValues: valuesOf(rules) });

  /** The list also changes from the log below. What has been typed and not saved stays. */
  const follow = useEffectEvent((stored: Rules): void => {
    const edits = touchedIn(form);
    form.setInitialValues(valuesOf(stored));
    form.setValues({ ...valuesOf(stored), ...edits });
  });
  useEffect(() => follow(rules), [rules]);

  return (
    <Form
      form={form}
      submit={() =>
        client.PATCH('/api/v1/bots/{bot}/egress', { params: { path: { bot: bot.slug } }, body: touchedIn(form) })
      }
      isReadOnly={!useRights().canOnBot('administer', bot)}
      done={t('Saved. It holds from the next connection.', '已保存，从下一次连接起生效。')}
    >
      <Card>
        <Checkbox.Group label={t('Registries and forges', '软件源和代码托管')} {...form.getInputProps('presets')}>
          <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} mt={6} verticalSpacing="sm">
            {presets.map(({ name, title, hosts }) => (
              <Checkbox key={name} value={name} label={title} description={hosts.join(', ')} />
            ))}
          </SimpleGrid>
        </Checkbox.Group>
        <Textarea
          label={t('Hosts', '主机')}
          placeholder={'docs.example.com\n*.example.org\ngit.example.com:8443'}
          description={t(
            'One on each line. Without a port, 80 and 443 are meant. Whatever the bot can read, it can send to these.',
            '每行一个，不写端口即指 80 和 443。机器人能读到的内容，都可能被它发往这些主机。',
          )}
          autosize
          minRows={3}
          maxRows={12}
          autoCapitalize="none"
          spellCheck={false}
          {...form.getInputProps('hosts')}
        />
        <Radio.Group label={t('At any other host', '遇到其他主机时')} {...form.getInputProps('others')}>
          <SimpleGrid cols={{ base: 1, sm: 2 }} mt={6}>
            <Radio
              value="ask"
              label={t('Ask', '先询问')}
              description={t('Whoever gave the task can allow it.', '提出任务的人即可批准。')}
            />
            <Radio
              value="deny"
              label={t('Refuse', '拒绝')}
              description={t('Only an admin can open a host, here.', '只有管理员能在此处放行。')}
            />
          </SimpleGrid>
        </Radio.Group>
      </Card>
    </Form>
  );
}

export default function Network({ bot }: { bot: Bot }): ReactNode {
  const { can, canOnBot } = useRights();
  const params = { path: { bot: bot.slug } };
  const rules = api.useSuspenseQuery('get', '/api/v1/bots/{bot}/egress', { params }).data;

  /** The list is replaced as a whole, so it is read anew: a host that a colleague has removed must not come back. */
  async function allow(entry: string): Promise<void> {
    const { hosts } = await answerOf(client.GET('/api/v1/bots/{bot}/egress', { params }));
    await client.PATCH('/api/v1/bots/{bot}/egress', { params, body: { hosts: [...hosts, entry] } });
  }

  return (
    <>
      {bot.tier === 'read-only' && (
        <Notice tone="warning">
          {t(
            'This bot is read-only, so it reaches no host, whatever is listed here.',
            '这个机器人是只读的，无论这里如何设置，都无法连接任何主机。',
          )}
        </Notice>
      )}
      <RulesForm bot={bot} rules={rules} />
      {can('read', 'Connection') && (
        <Connections bot={bot.slug} listed={rules.hosts} allow={canOnBot('administer', bot) ? allow : undefined} />
      )}
    </>
  );
}
