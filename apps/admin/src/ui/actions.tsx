import { ActionIcon, Button, type ButtonProps, Group, Menu, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Ellipsis } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { refresh } from '../api/client';
import { explain } from '../api/problems';
import { t } from '../language';
import { Dialog } from './dialog';
import { toast } from './toasts';

export interface Action {
  label: string;
  /** One that returns no promise has only changed what is shown. */
  run: () => unknown;
  /** Shown when it has worked. */
  done?: string | undefined;
  /** What it will cost. The person has to confirm that first. */
  warning?: string | undefined;
}

/** Waits for work that changes data, says so if it fails, and brings the screen up to date either way. */
export function useWork(): { follow: (work: Promise<unknown>, done?: string) => void; isBusy: boolean } {
  const { mutate, isPending } = useMutation({
    mutationFn: ({ work }: { work: Promise<unknown>; done: string | undefined }) => work,
    onSuccess: (_result, { done }) => done && toast(done),
    onError: (error) => toast(explain(error), true),
    onSettled: refresh,
  });
  return { follow: (work, done) => mutate({ work, done }), isBusy: isPending };
}

function useConfirmed(): { ask: (action: Action) => void; isBusy: boolean; dialog: ReactNode } {
  const [asked, setAsked] = useState<Action>();
  const { follow, isBusy } = useWork();
  function run(action: Action): void {
    setAsked(undefined);
    const work = action.run();
    if (work instanceof Promise) follow(work, action.done);
  }
  const dialog = asked && (
    <Dialog title={asked.label} onClose={() => setAsked(undefined)}>
      <Stack>
        <Text>{asked.warning}</Text>
        <Group justify="flex-end" gap="xs">
          <Button variant="default" data-autofocus onClick={() => setAsked(undefined)}>
            {t('Cancel', '取消')}
          </Button>
          <Button color="red.9" onClick={() => run(asked)}>
            {asked.label}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
  return { ask: (action) => (action.warning ? setAsked(action) : run(action)), isBusy, dialog };
}

export function ActionButton({ label, run, done, warning, ...look }: Action & ButtonProps): ReactNode {
  const { ask, isBusy, dialog } = useConfirmed();
  return (
    <>
      <Button variant="default" size="xs" loading={isBusy} onClick={() => ask({ label, run, done, warning })} {...look}>
        {label}
      </Button>
      {dialog}
    </>
  );
}

/** `of` names what the actions are about. */
export function ActionMenu({ of, actions }: { of: string; actions: (Action | false)[] }): ReactNode {
  const { ask, isBusy, dialog } = useConfirmed();
  const offered = actions.filter((action) => action !== false);
  if (offered.length === 0) return null;
  return (
    <>
      <Menu>
        <Menu.Target>
          <ActionIcon aria-label={t(`Actions for ${of}`, `${of} 的操作`)} aria-busy={isBusy}>
            <Ellipsis />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {offered.map((action) => (
            <Menu.Item key={action.label} c={action.warning ? 'var(--bad)' : undefined} onClick={() => ask(action)}>
              {action.label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {dialog}
    </>
  );
}
