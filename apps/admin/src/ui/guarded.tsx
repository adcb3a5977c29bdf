import { Button, Center, Loader, Stack } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { Component, type ReactNode, Suspense, useState } from 'react';
import { ApiError, queries } from '../api/client';
import { explain } from '../api/problems';
import { t } from '../language';
import { Notice } from './status';

/** A wait that is shorter than a blink is not shown. */
export function Loading(): ReactNode {
  const [isShown, setShown] = useState(false);
  useTimeout(() => setShown(true), 250, { autoInvoke: true });
  return (
    <Center component="output" p="xl" aria-busy aria-label={t('Loading', '加载中')}>
      {isShown && <Loader size="sm" color="gray" />}
    </Center>
  );
}

/** Stands in for its children while their data is on its way, and says why if it never comes. */
export class Guarded extends Component<{ children: ReactNode }, { error: unknown }> {
  override state = { error: undefined as unknown };

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error === undefined) return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
    return (
      <Stack align="flex-start" p="md" maw={640} mx="auto">
        <Notice tone="bad">{explain(error)}</Notice>
        <Button variant="default" onClick={() => this.retry()}>
          {t('Try again', '重试')}
        </Button>
      </Stack>
    );
  }

  /** Any other error is most likely a script that an upgrade has replaced. */
  private retry(): void {
    if (!(this.state.error instanceof ApiError)) return location.reload();
    queries.removeQueries({ predicate: ({ state }) => state.status === 'error' });
    this.setState({ error: undefined });
  }
}
