import { Notification } from '@mantine/core';
import { type ReactNode, useSyncExternalStore } from 'react';
import { t } from '../language';
import classes from './ui.module.css';

let toasts: { id: number; text: string; isBad: boolean }[] = [];
let lastId = 0;
const listeners = new Set<() => void>();

function show(next: typeof toasts): void {
  toasts = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

const dismiss = (id: number): void => show(toasts.filter((each) => each.id !== id));

export function toast(text: string, isBad = false): void {
  const id = ++lastId;
  show([...toasts.slice(-2), { id, text, isBad }]);
  setTimeout(() => dismiss(id), isBad ? 15_000 : 3000);
}

export function Toasts(): ReactNode {
  return (
    <div className={classes.toasts} aria-live="polite">
      {useSyncExternalStore(subscribe, () => toasts).map(({ id, text, isBad }) => (
        <Notification
          key={id}
          color={isBad ? 'red' : 'green'}
          withBorder
          onClose={() => dismiss(id)}
          closeButtonProps={{ 'aria-label': t('Dismiss', '关闭提示') }}
        >
          <span style={{ color: 'var(--mantine-color-text)' }}>{text}</span>
        </Notification>
      ))}
    </div>
  );
}
