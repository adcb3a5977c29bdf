import type { ReactNode } from 'react';
import type { Replay } from '../api/types';
import { t } from '../language';
import { Status } from '../ui/status';

const LOOK_EVERY_MS = 1500;

export const isUnderWay = (job: { status: string } | null | undefined): boolean =>
  job?.status === 'queued' || job?.status === 'running';

/** For `refetchInterval`. */
export const whileUnderWay = (jobs: ({ status: string } | null | undefined)[] = []): number | false =>
  jobs.some(isUnderWay) && LOOK_EVERY_MS;

export function titleOf({ isExact, revision }: Replay): string {
  if (isExact) return t('Exact replay', '精确重放');
  return revision === null
    ? t('Under the proposal', '采用建议后')
    : t(`Under revision ${revision}`, `在版本 ${revision} 下`);
}

export function Outcome({ replay: { status, matches, met } }: { replay: Replay }): ReactNode {
  if (status === 'queued') return <Status tone="plain">{t('Queued', '排队中')}</Status>;
  if (status === 'running') return <Status tone="busy">{t('Playing', '重放中')}</Status>;
  if (status === 'failed') return <Status tone="bad">{t('Could not be played', '无法重放')}</Status>;
  if (met)
    return met.every(Boolean) ? (
      <Status tone="good">{t('Passed', '通过')}</Status>
    ) : (
      <Status tone="bad">{t('Failed', '未通过')}</Status>
    );
  if (matches === undefined) return <Status tone="plain">{t('Done', '已完成')}</Status>;
  return matches ? (
    <Status tone="good">{t('Matches', '一致')}</Status>
  ) : (
    <Status tone="warning">{t('Differs', '不一致')}</Status>
  );
}
