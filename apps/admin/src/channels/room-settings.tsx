import { NumberInput, Select, SimpleGrid } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Channel, Sent } from '../api/types';
import { t } from '../language';
import { Form } from '../ui/form';
import { MemberPicker } from '../ui/member-picker';
import { WordsInput } from '../ui/words-input';

type Own = Channel['settings'];
type Changes = NonNullable<Sent<'/api/v1/bots/{bot}/rooms/{id}', 'patch'>['settings']>;
type Typed = string | number | string[];

export const INHERITED = t('Default', '默认');

export const ATTENTION: Record<NonNullable<Own['attention']>, string> = {
  addressed: t('When mentioned or replied to', '被 @ 或被回复时'),
  'mention-only': t('Only when mentioned', '仅被 @ 时'),
  keywords: t('On keywords too', '出现关键词时也回答'),
  always: t('On every message', '每条消息'),
  off: t('Never, and it does not listen', '从不回答，也不旁听'),
};

const YES_NO = { true: t('Yes', '是'), false: t('No', '否') };

const CHOICES = {
  attention: [t('It answers', '何时回答'), ATTENTION],
  replyIn: [
    t('Where it answers', '在哪里回答'),
    {
      thread: t('In a thread', '话题中'),
      place: t('In the group', '群里'),
      'place-unless-busy': t('In the group, unless it is busy', '群里，忙时改在话题中'),
    },
  ],
  answerEveryone: [t('Addressing everyone counts as a mention', '@所有人 也算 @ 它'), YES_NO],
  outsiders: [t('It hears people from outside', '接受公司以外的人'), YES_NO],
  audience: [
    t('Who may use it here', '谁可以在此使用'),
    { all: t('Everyone who may use the bot', '所有能使用该机器人的人'), listed: t('Only some people', '仅限部分人') },
  ],
  language: [
    t("Workmate's own words", 'Workmate 提示语的语言'),
    { auto: t('As people write', '跟随对话'), en: 'English', zh: '中文' },
  ],
} as const;

const NUMBERS = {
  keepDays: t('Days that overheard messages are kept', '旁听消息的保留天数'),
  maxMessages: t('Overheard messages that a turn is given', '每次任务参考的旁听消息数'),
  maxTokens: t('Their length together, in tokens', '这些消息的 token 上限'),
};

function typedOf(own: Own): Record<string, Typed> {
  const all: Record<string, Typed | boolean | undefined> = {
    ...own,
    keywords: own.keywords ?? [],
    members: Array.isArray(own.members) ? own.members : [],
    audience: Array.isArray(own.members) ? 'listed' : own.members,
  };
  const names = [...Object.keys(CHOICES), ...Object.keys(NUMBERS), 'keywords', 'members'];
  return Object.fromEntries(
    names.map((name) => [name, typeof all[name] === 'boolean' ? String(all[name]) : (all[name] ?? '')]),
  );
}

function settingOf(typed: Typed): unknown {
  if (String(typed) === '') return null;
  return typed === 'true' || typed === 'false' ? typed === 'true' : typed;
}

function settingsOf({ audience = '', members, ...plain }: Record<string, Typed>): Record<string, unknown> {
  const settings = Object.entries(plain).map(([name, typed]): [string, unknown] => [name, settingOf(typed)]);
  return { ...Object.fromEntries(settings), members: audience === 'listed' ? members : settingOf(audience) };
}

/** What is left empty is inherited: by a group from its channel, and by a channel from Workmate. */
export function RoomSettingsForm({ own, save }: { own: Own; save: (changes: Changes) => Promise<void> }): ReactNode {
  const form = useForm({ initialValues: { settings: typedOf(own) } });
  function submit({ settings }: typeof form.values): Promise<void> {
    const before: Record<string, unknown> = settingsOf(typedOf(own));
    return save(
      Object.fromEntries(
        Object.entries(settingsOf(settings)).filter(
          ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
        ),
      ),
    );
  }
  return (
    <Form form={form} submit={submit} fields={{ keywords: 'settings.keywords' }}>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        {Object.entries(CHOICES).map(([name, [label, options]]) => (
          <Select
            key={name}
            label={label}
            data={Object.entries({ '': INHERITED, ...options }).map(([value, text]) => ({ value, label: text }))}
            {...form.getInputProps(`settings.${name}`)}
          />
        ))}
        {Object.entries(NUMBERS).map(([name, label]) => (
          <NumberInput key={name} label={label} placeholder={INHERITED} {...form.getInputProps(`settings.${name}`)} />
        ))}
      </SimpleGrid>
      <WordsInput
        label={t('Keywords', '关键词')}
        separators={/[,，、;；]/}
        {...form.getInputProps('settings.keywords')}
      />
      {form.values.settings.audience === 'listed' && (
        <MemberPicker
          label={t('Only these people may use it here', '仅限这些人在此使用')}
          {...form.getInputProps('settings.members')}
        />
      )}
    </Form>
  );
}
