import { Button, type ButtonProps, Modal } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { Guarded } from './guarded';

/** A menu's item is gone by the time that its dialog closes, so its menu's button stands for it. */
function openerNow(): Element | null {
  const menu = document.activeElement?.closest('[role="menu"]');
  return menu ? document.getElementById(menu.getAttribute('aria-labelledby') ?? '') : document.activeElement;
}

/** Open for as long as it is rendered. */
export function Dialog({
  children,
  ...props
}: {
  title: string;
  size?: string;
  children: ReactNode;
  onClose: () => void;
}): ReactNode {
  const [opener] = useState(openerNow);
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener]);
  return (
    <Modal opened returnFocus={false} {...props}>
      <Guarded>{children}</Guarded>
    </Modal>
  );
}

type Props = { label: string; title?: string; dialogSize?: string; children: (close: () => void) => ReactNode } & Omit<
  ButtonProps,
  'children'
>;

export function DialogButton({ label, title = label, dialogSize, children, ...look }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button onClick={() => setOpen(true)} {...look}>
        {label}
      </Button>
      {isOpen && (
        <Dialog title={title} size={dialogSize} onClose={close}>
          {children(close)}
        </Dialog>
      )}
    </>
  );
}
