import { Group, Stack, Text, VisuallyHidden } from '@mantine/core';
import type { CSSProperties, ReactNode } from 'react';
import classes from './billing.module.css';

export interface Point {
  label: string;
  value: number;
  /** The value in words. */
  text: string;
}

/** Whatever is more than nothing can be seen. */
const share = (value: number, whole: number): CSSProperties =>
  ({ '--share': value > 0 ? `max(2px, ${Math.min(100, (100 * value) / whole)}%)` : '0' }) as CSSProperties;

export function Bar({ value, whole, tone }: { value: number; whole: number; tone?: 'warning' | 'bad' }): ReactNode {
  return (
    <div className={classes.bar} style={{ ...share(value, whole), ...(tone && { '--tone': `var(--${tone})` }) }} />
  );
}

export function Columns({ label, points }: { label: string; points: Point[] }): ReactNode {
  const [highest] = points.toSorted((one, other) => other.value - one.value);
  return (
    <Stack gap={4}>
      <Text size="xs" c="dimmed" aria-hidden>
        {highest?.text}
      </Text>
      <ol className={classes.columns} aria-label={label}>
        {points.map(({ label: day, value, text }) => (
          <li key={day} title={`${day}: ${text}`} style={share(value, highest?.value ?? 0)}>
            <VisuallyHidden>{`${day}: ${text}`}</VisuallyHidden>
          </li>
        ))}
      </ol>
      <Group justify="space-between" c="dimmed" fz="xs" aria-hidden>
        <span>{points[0]?.label}</span>
        <span>{points.at(-1)?.label}</span>
      </Group>
    </Stack>
  );
}

/** Largest first. */
export function Bars({ label, points }: { label: string; points: Point[] }): ReactNode {
  return (
    <Stack component="ol" aria-label={label} gap="sm" m={0} p={0}>
      {points.map(({ label: name, value, text }, place) => (
        <Stack component="li" key={place} gap={4}>
          <Group justify="space-between" wrap="nowrap" gap="xs">
            <Text truncate title={name}>
              {name}
            </Text>
            <span className={classes.figure}>{text}</span>
          </Group>
          <Bar value={value} whole={points[0]?.value ?? 0} />
        </Stack>
      ))}
    </Stack>
  );
}

export function Figure({ label, value, below }: { label: string; value: string; below?: string }): ReactNode {
  return (
    <Stack gap={0}>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text fz={22} fw={600} className={classes.figure}>
        {value}
      </Text>
      <Text size="xs" c="dimmed">
        {below}
      </Text>
    </Stack>
  );
}
