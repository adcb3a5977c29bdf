import { Button, Group, TextInput } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { t } from '../language';
import classes from './ui.module.css';

/** Unless it `isWhole`, it can scroll, so the keyboard has to reach it. */
export const Code = ({ children, isWhole }: { children: ReactNode; isWhole?: boolean }): ReactNode => (
  <pre className={classes.code} data-whole={isWhole} tabIndex={isWhole ? undefined : 0}>
    {children}
  </pre>
);

export function CopyButton({ value, label = t('Copy', '复制') }: { value: string; label?: string }): ReactNode {
  const { copy, copied, error } = useClipboard();
  return (
    <Button variant="default" onClick={() => copy(value)}>
      {error ? t('Select it to copy', '请手动复制') : copied ? t('Copied', '已复制') : label}
    </Button>
  );
}

export function Copyable({ label, value, about }: { label: string; value: string; about?: string }): ReactNode {
  return (
    <TextInput
      label={label}
      description={about}
      value={value}
      readOnly
      onFocus={(event) => event.target.select()}
      styles={{
        wrapper: { flex: 1, marginBlock: 0 },
        input: { fontFamily: 'var(--mantine-font-family-monospace)' },
        description: { marginTop: 5 },
      }}
      inputContainer={(input) => (
        <Group gap="xs" wrap="nowrap">
          {input}
          <CopyButton value={value} />
        </Group>
      )}
    />
  );
}
