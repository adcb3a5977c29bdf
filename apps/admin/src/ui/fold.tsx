import { Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Guarded } from './guarded';
import classes from './ui.module.css';

/** What most people need not see. With `isLazy`, it is fetched and drawn only when it is opened. */
export function Fold({
  label,
  isLazy,
  children,
}: {
  label: ReactNode;
  isLazy?: boolean;
  children: ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className={classes.fold} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{label}</summary>
      {(isOpen || !isLazy) && (
        <Guarded>
          <Stack gap={isLazy ? 'xs' : 'md'}>{children}</Stack>
        </Guarded>
      )}
    </details>
  );
}
