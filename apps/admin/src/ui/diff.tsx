import { Button, Stack, Text } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { t } from '../language';
import { diffLines } from './diff-lines';
import classes from './ui.module.css';

const LINES_AT_FIRST = 2000;

export function Diff({ diff }: { diff: string }): ReactNode {
  const lines = useMemo(() => diffLines(diff), [diff]);
  const [most, setMost] = useState(LINES_AT_FIRST);
  if (lines.length === 0) return <Text c="dimmed">{t('Nothing differs.', '没有差异。')}</Text>;
  return (
    <Stack gap="xs">
      <div className={`${classes.code} ${classes.diff}`} data-whole>
        {lines.slice(0, most).map(({ kind, text }, place) => (
          <div key={place} data-line={kind}>
            {text}
          </div>
        ))}
      </div>
      {lines.length > most && (
        <Button variant="default" onClick={() => setMost(Infinity)}>
          {t(`Show ${lines.length - most} more lines`, `显示其余 ${lines.length - most} 行`)}
        </Button>
      )}
    </Stack>
  );
}
