import { Autocomplete, Checkbox, NumberInput, SimpleGrid, TagsInput, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode } from 'react';
import { client } from '../api/client';
import { useWorkspaces } from '../api/pages';
import type { Bot, Sent } from '../api/types';
import { t } from '../language';
import { TIERS } from '../names';
import { useDraft } from '../session/draft';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { Fold } from '../ui/fold';
import { Form } from '../ui/form';
import { MemberPicker } from '../ui/member-picker';
import { Card } from '../ui/page';
import { ModelSelect, RoleInput, TierChoice } from './fields';
import { RuntimeSelect } from './runtime-select';

type Values = Pick<
  Bot,
  'name' | 'role' | 'model' | 'utilityModel' | 'runtime' | 'tier' | 'workspace' | 'maintainers'
> & {
  isOpenToAll: boolean;
  members: string[];
  remembers: boolean;
  resident: boolean;
  isChief: boolean;
  isRetired: boolean;
  hasOwnCommands: boolean;
  safeCommands: string[];
  compaction: Record<keyof NonNullable<Bot['compaction']>, number | ''>;
};

const FIELDS = {
  model_unknown: 'model',
  runtime_unknown: 'runtime',
  runtime_mismatch: 'runtime',
  tier_unsupported: 'tier',
};

function valuesOf({
  id: _id,
  slug: _slug,
  revision: _revision,
  members,
  remembers = true,
  resident = true,
  isChief = false,
  safeCommands,
  compaction,
  ...plain
}: Bot): Values {
  return {
    ...plain,
    isOpenToAll: members === 'all',
    members: members === 'all' ? [] : members,
    remembers,
    resident,
    isChief,
    hasOwnCommands: Boolean(safeCommands),
    safeCommands: safeCommands ?? [],
    compaction: { share: '', tokens: '', pauseMinutes: '', ...compaction },
  };
}

function settingsOf({ isOpenToAll, hasOwnCommands, ...values }: Values): Sent<'/api/v1/bots/{bot}', 'patch'> {
  return {
    ...values,
    members: isOpenToAll ? 'all' : values.members,
    safeCommands: hasOwnCommands ? values.safeCommands : null,
    compaction: Object.fromEntries(Object.entries(values.compaction).filter(([, value]) => value !== '')),
  };
}

export function BotSettings({ bot }: { bot: Bot }): ReactNode {
  const { canOnBot } = useRights();
  const administers = canOnBot('administer', bot);
  const workspaces = useWorkspaces().map(({ slug }) => slug);
  const [draft, setDraft] = useDraft<Partial<Values>>(`bot ${bot.id}`);
  const stored = valuesOf(bot);
  const form = useForm<Values>({
    initialValues: { ...stored, ...draft },
    onValuesChange(values, before) {
      const edited = Object.entries(values).filter(([name, value]) => value !== before[name as keyof Values]);
      setDraft({ ...draft, ...Object.fromEntries(edited) });
    },
  });

  /** Only what was touched is sent, so that a default does not turn into a setting, nor a colleague's change get undone. */
  async function submit(): Promise<void> {
    const before: Record<string, unknown> = settingsOf(stored);
    const touched = Object.entries(settingsOf({ ...stored, ...draft })).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    );
    await client.PATCH('/api/v1/bots/{bot}', {
      params: { path: { bot: bot.slug } },
      body: Object.fromEntries(touched),
    });
    setDraft(undefined);
  }

  function discard(): void {
    form.setValues(stored);
    setDraft(undefined);
  }

  const check = (name: keyof Values): ReturnType<typeof form.getInputProps> =>
    form.getInputProps(name, { type: 'checkbox' });
  return (
    <Form
      form={form}
      submit={submit}
      fields={FIELDS}
      isReadOnly={!canOnBot('update', bot)}
      beside={draft && <ActionButton size="sm" label={t('Discard changes', '放弃修改')} run={discard} />}
      done={t('Saved. It holds from the next turn.', '已保存，从下一次任务起生效。')}
    >
      <Card>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <TextInput label={t('Name', '名字')} {...form.getInputProps('name')} />
          <ModelSelect {...form.getInputProps('model')} />
        </SimpleGrid>
        <RoleInput {...form.getInputProps('role')} />
        <Checkbox label={t('It learns from what people tell it', '从对话中学习并记住要点')} {...check('remembers')} />
        <Checkbox
          label={t('It is a chief', '它是主管')}
          description={t(
            'It can create, change and retire colleagues for those who may, once they confirm it.',
            '经有权限的人确认后，它可以替他们创建、修改和停用同事。',
          )}
          {...check('isChief')}
        />
        <Checkbox
          label={t('It is retired', '已停用')}
          description={t(
            'It takes no more work. Its files and history stay.',
            '它不再接受工作，文件和历史记录仍然保留。',
          )}
          disabled={!administers}
          {...check('isRetired')}
        />
      </Card>
      <Card>
        <TierChoice {...form.getInputProps('tier')} />
        {form.values.tier === 'allowlist' && (
          <>
            <Checkbox
              label={t('Use my own list of safe commands', '使用自定义的安全命令列表')}
              description={t(
                'The usual list only reads: ls, cat, grep, git log and the like.',
                '默认列表只含读取类命令，如 ls、cat、grep、git log。',
              )}
              {...check('hasOwnCommands')}
            />
            {form.values.hasOwnCommands && (
              <TagsInput
                label={t('Safe commands', '安全命令')}
                placeholder="npm test"
                splitChars={[]}
                {...form.getInputProps('safeCommands')}
              />
            )}
          </>
        )}
      </Card>
      <Card>
        <Checkbox
          label={t('Every member may use it, and read its workspace', '所有成员都可以使用它并读取其工作区')}
          {...check('isOpenToAll')}
        />
        {!form.values.isOpenToAll && (
          <MemberPicker label={t('Who may use it', '可使用的人')} {...form.getInputProps('members')} />
        )}
        <MemberPicker
          disabled={!administers}
          label={t('Maintainers', '维护者')}
          description={t(
            'They can change the bot and approve its work, if their role is Maintainer.',
            '角色为“维护者”的人列入这里后，可以修改机器人并审批它的工作。',
          )}
          {...form.getInputProps('maintainers')}
        />
      </Card>
      <Fold label={t('Advanced', '高级设置')}>
        <Card>
          <SimpleGrid cols={{ base: 1, sm: 3 }}>
            <Autocomplete
              label={t('Workspace', '工作区')}
              data={workspaces}
              disabled={!administers}
              description={t('A new name makes a new one.', '填写新名称即新建。')}
              {...form.getInputProps('workspace')}
            />
            <RuntimeSelect bot={{ ...form.values, slug: bot.slug }} {...form.getInputProps('runtime')} />
            <ModelSelect
              label={t('Model for memory and summaries', '用于记忆和摘要的模型')}
              placeholder={t('The same', '同主模型')}
              allowDeselect
              {...form.getInputProps('utilityModel')}
            />
            <NumberInput
              label={t('Shorten at this share of the window', '达到窗口的此比例时压缩')}
              placeholder="0.8"
              allowDecimal
              {...form.getInputProps('compaction.share')}
            />
            <NumberInput
              label={t('Or at this many tokens', '或达到此 token 数时')}
              placeholder="200,000"
              {...form.getInputProps('compaction.tokens')}
            />
            <NumberInput
              label={t('Or after this many idle minutes', '或闲置此分钟数后')}
              placeholder="360"
              {...form.getInputProps('compaction.pauseMinutes')}
            />
          </SimpleGrid>
          <Checkbox
            label={t('Its agent stays between turns', '任务之间保持智能体运行')}
            description={t('It answers sooner, and takes memory while it waits.', '回答更快，但等待时会占用内存。')}
            {...check('resident')}
          />
        </Card>
      </Fold>
    </Form>
  );
}

/** For those who cannot change it. */
export function BotSummary({ bot }: { bot: Bot }): ReactNode {
  return (
    <Card>
      <Text style={{ whiteSpace: 'pre-wrap' }}>{bot.role}</Text>
      <Text c="dimmed">
        {bot.model} · {TIERS[bot.tier].about}
      </Text>
    </Card>
  );
}
