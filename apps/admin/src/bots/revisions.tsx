import { Group, Stack } from '@mantine/core';
import { structuredPatch } from 'diff';
import { type ReactNode, useState } from 'react';
import { api, client } from '../api/client';
import { useAll } from '../api/pages';
import type { Bot, ItemOf } from '../api/types';
import { count, money } from '../format';
import { t } from '../language';
import { useRights } from '../session/session';
import { ActionButton } from '../ui/actions';
import { Dialog } from '../ui/dialog';
import { Diff } from '../ui/diff';
import { Section } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { Time } from '../ui/status';

type Revision = ItemOf<'/api/v1/bots/{bot}/revisions'>;
type Settings = Revision['settings'];

const SETTINGS: Record<keyof Settings, string> = {
  name: t('Name', '名字'),
  role: t('What it is for', '职责'),
  model: t('Model', '模型'),
  utilityModel: t('Model for memory', '记忆所用模型'),
  runtime: t('Runtime', '运行时'),
  resident: t('Stays between turns', '常驻'),
  tier: t('Tier', '权限级别'),
  safeCommands: t('Safe commands', '安全命令'),
  isChief: t('Chief', '主管'),
  remembers: t('Learning', '学习'),
  compaction: t('Shortening', '压缩'),
  workspace: t('Workspace', '工作区'),
};

function linesOf(value: Settings[keyof Settings]): string {
  if (value === undefined || value === null) return '';
  return `${Array.isArray(value) ? value.join('\n') : typeof value === 'object' ? JSON.stringify(value) : value}\n`;
}

const differing = (before: Partial<Settings>, after: Settings): (keyof Settings)[] =>
  (Object.keys(SETTINGS) as (keyof Settings)[]).filter((name) => linesOf(before[name]) !== linesOf(after[name]));

/** Each setting stands as a file would. */
function diffOf(before: Partial<Settings>, after: Settings): string {
  const parts = differing(before, after).flatMap((name) => [
    `diff --git ${SETTINGS[name]}`,
    ...structuredPatch('', '', linesOf(before[name]), linesOf(after[name])).hunks.flatMap(({ lines }) => [
      '@@',
      ...lines,
    ]),
  ]);
  return parts.join('\n');
}

function TrackRecord({ record }: { record: ItemOf<'/api/v1/bots/{bot}/track-records'> | undefined }): ReactNode {
  if (!record) return <Quiet>{t('No turns', '没有任务')}</Quiet>;
  const { turns, failed, withChanges, undone, thumbsUp, thumbsDown, costPerTurn } = record;
  const share = (part: number, whole: number): string => `${Math.round((100 * part) / Math.max(1, whole))}%`;
  return (
    <Named
      name={t(
        `${count(turns)} turns · ${money(costPerTurn)} each`,
        `${count(turns)} 个任务 · 平均 ${money(costPerTurn)}`,
      )}
      below={t(
        `${share(failed, turns)} failed · ${share(undone, withChanges)} undone · ${thumbsUp} up, ${thumbsDown} down`,
        `失败 ${share(failed, turns)} · 撤销 ${share(undone, withChanges)} · 赞 ${thumbsUp}，踩 ${thumbsDown}`,
      )}
    />
  );
}

export function Revisions({ bot }: { bot: Bot }): ReactNode {
  const path = { bot: bot.slug };
  const revisions = useAll(['revisions', bot.id], (query) =>
    client.GET('/api/v1/bots/{bot}/revisions', { params: { path, query } }),
  );
  const [opened, setOpened] = useState<Revision>();
  const mayChange = useRights().canOnBot('update', bot);
  const records = api.useQuery('get', '/api/v1/bots/{bot}/track-records', { params: { path } }, { enabled: mayChange })
    .data?.items;
  const before = ({ revision }: Revision): Partial<Settings> => revisions[revision - 2]?.settings ?? {};
  const titleOf = ({ revision }: Revision): string =>
    t(`Revision ${revision}`, `版本 ${revision}`) + (revision === bot.revision ? t(' (current)', '（当前）') : '');
  const changesOf = (each: Revision): string =>
    each.revision === 1
      ? t('Created', '创建')
      : differing(before(each), each.settings)
          .map((name) => SETTINGS[name])
          .join(t(', ', '、')) || t('Instructions', '指令文件');
  const rollBack = ({ revision }: Revision): Promise<void> =>
    client
      .POST('/api/v1/bots/{bot}/rollback', { params: { path }, body: { revision, withInstructions: true } })
      .then(() => setOpened(undefined));
  return (
    <>
      <Rows
        label={t('Revisions', '版本')}
        list={{ items: revisions.toReversed() }}
        keyOf={({ revision }) => revision}
        empty={null}
        columns={[
          {
            title: t('Revision', '版本'),
            width: '2fr',
            cell: (each) => <Named name={titleOf(each)} below={changesOf(each)} />,
          },
          ...(records
            ? [
                {
                  title: t('Its record', '表现'),
                  width: '3fr',
                  isWide: true,
                  cell: ({ revision }: Revision) => (
                    <TrackRecord record={records.find((each) => each.revision === revision)} />
                  ),
                },
              ]
            : []),
          { title: t('By', '修改人'), isWide: true, cell: ({ createdByName }) => <Quiet>{createdByName}</Quiet> },
          {
            title: t('When', '时间'),
            isWide: true,
            cell: ({ createdAt }) => (
              <Quiet>
                <Time at={createdAt} />
              </Quiet>
            ),
          },
          { width: '64px', cell: (each) => <ActionButton label={t('View', '查看')} run={() => setOpened(each)} /> },
        ]}
      />
      {opened && (
        <Dialog title={titleOf(opened)} size="xl" onClose={() => setOpened(undefined)}>
          <Stack>
            <Section title={t('What it changed', '此版本的改动')}>
              <Diff diff={diffOf(before(opened), opened.settings)} />
            </Section>
            {mayChange && opened.revision !== bot.revision && (
              <Section
                title={t('What rolling back to it would change', '回滚到此版本会带来的改动')}
                about={t(
                  'AGENTS.md, skills and tools also go back to how it left them, for every bot at this workspace.',
                  'AGENTS.md、技能和工具也会恢复到该版本结束时的状态，并影响此工作区的所有机器人。',
                )}
              >
                <Diff diff={diffOf(bot, opened.settings)} />
                <Group>
                  <ActionButton
                    variant="filled"
                    size="sm"
                    label={t('Roll back to this', '回滚到此版本')}
                    done={t('Rolled back, as a new revision.', '已回滚，并生成了新版本。')}
                    run={() => rollBack(opened)}
                  />
                </Group>
              </Section>
            )}
          </Stack>
        </Dialog>
      )}
    </>
  );
}
