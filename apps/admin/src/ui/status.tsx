import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import type { Channel, Turn } from '../api/types';
import { ago, fullTime } from '../format';
import { t } from '../language';
import classes from './ui.module.css';

export type Tone = 'good' | 'warning' | 'bad' | 'busy' | 'plain';

const ICONS = { good: CircleCheck, warning: TriangleAlert, bad: CircleAlert, busy: Info, plain: Info };

const toned = (tone: Tone): CSSProperties =>
  tone === 'plain' ? {} : ({ '--tone': `var(--${tone})` } as CSSProperties);

export function Status({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className={classes.status} style={toned(tone)}>
      {children}
    </span>
  );
}

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={classes.notice} style={toned(tone)} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div style={{ flex: 1, minWidth: 0 }}>{children}</div>
    </div>
  );
}

const TURNS: Record<Turn['status'], [Tone, string]> = {
  queued: ['plain', t('Queued', '排队中')],
  running: ['busy', t('Working', '工作中')],
  waiting: ['warning', t('Waiting', '等待答复')],
  done: ['good', t('Done', '已完成')],
  silent: ['plain', t('Silent', '未作答')],
  failed: ['bad', t('Failed', '失败')],
  cancelled: ['plain', t('Stopped', '已停止')],
};

const HEALTH: Record<Channel['health']['status'], [Tone, string]> = {
  ok: ['good', t('Connected', '已连接')],
  connecting: ['busy', t('Connecting', '连接中')],
  impaired: ['warning', t('Impaired', '部分可用')],
  down: ['bad', t('Down', '已断开')],
};

export const TurnStatus = ({ status }: Pick<Turn, 'status'>): ReactNode => (
  <Status tone={TURNS[status][0]}>{TURNS[status][1]}</Status>
);

export const Health = ({ status }: Pick<Channel['health'], 'status'>): ReactNode => (
  <Status tone={HEALTH[status][0]}>{HEALTH[status][1]}</Status>
);

export const Time = ({ at }: { at: string }): ReactNode => (
  <time dateTime={at} title={fullTime(at)}>
    {ago(at)}
  </time>
);
