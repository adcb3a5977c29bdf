import { Button, Group, PasswordInput, type PasswordInputProps, Stack } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { ApiError, refresh } from '../api/client';
import { causesOf } from '../api/problems';
import { t } from '../language';
import { Notice } from './status';
import { toast } from './toasts';

interface Props<Values extends Record<string, unknown>> {
  form: UseFormReturnType<Values>;
  submit: (values: Values) => Promise<unknown>;
  label?: string;
  /** Shown when it has worked. */
  done?: string;
  /** The field that a problem is about, by its code or by the API's own name for the field. */
  fields?: Record<string, string>;
  isFullWidth?: boolean;
  isReadOnly?: boolean;
  /** More buttons. */
  beside?: ReactNode;
  children: ReactNode;
}

/** The API judges what is typed. Each cause that it names is shown at its field, and nothing is cleared. */
export function Form<Values extends Record<string, unknown>>(props: Props<Values>): ReactNode {
  const {
    form,
    submit,
    label = t('Save', '保存'),
    done,
    fields = {},
    isFullWidth,
    isReadOnly,
    beside,
    children,
  } = props;
  const element = useRef<HTMLFormElement>(null);
  const [others, setOthers] = useState<string[]>([]);

  const {
    mutate,
    isPending,
    error: failure,
  } = useMutation({
    mutationFn: submit,
    onMutate: () => setOthers([]),
    async onSuccess(_answer, values) {
      form.resetDirty(values);
      if (done) toast(done);
      await refresh();
    },
    onError(error) {
      const unplaced = causesOf(error).flatMap(({ field, text }) => {
        const path = fields[field ?? (error instanceof ApiError ? error.code : '')] ?? field ?? '';
        // A list has one field for all its items.
        const shown = [path, path.replace(/\.\d+$/, '')].find((each) =>
          element.current?.querySelector(`[data-path="${each}"]`),
        );
        if (shown) form.setFieldError(shown, text);
        return shown ? [] : [field ? `${field}: ${text}` : text];
      });
      setOthers(unplaced);
    },
  });

  useEffect(() => {
    const wrong = failure && element.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    wrong?.closest('details')?.setAttribute('open', '');
    wrong?.focus();
  }, [failure]);

  return (
    <form
      ref={element}
      noValidate
      onSubmit={(event) => {
        // React passes the event of a form in a dialog on to the form that opened it.
        event.stopPropagation();
        form.onSubmit((values) => (isPending ? undefined : mutate(values)))(event);
      }}
    >
      <Stack component="fieldset" {...{ disabled: isReadOnly }} bd={0} p={0} m={0} miw={0}>
        {children}
        {others.length > 0 && <Notice tone="bad">{others.join(' ')}</Notice>}
        {!isReadOnly && (
          <Group gap="xs">
            <Button type="submit" loading={isPending} fullWidth={isFullWidth}>
              {label}
            </Button>
            {beside}
          </Group>
        )}
      </Stack>
    </form>
  );
}

/** Typed or pasted once, and never shown again. */
export function SecretInput(props: PasswordInputProps): ReactNode {
  return (
    <PasswordInput
      autoComplete="new-password"
      aria-invalid={Boolean(props.error)}
      visibilityToggleButtonProps={{ 'aria-label': t('Show or hide', '显示或隐藏') }}
      {...props}
    />
  );
}

/** An empty field is one that was not given. */
export const given = (typed: string): string | undefined => typed.trim() || undefined;

/** The fields that differ from how the form was opened or last saved. Sending the others could undo a colleague's change. */
export function touchedIn<Values extends Record<string, unknown>>(form: UseFormReturnType<Values>): Partial<Values> {
  const before = form.getInitialValues();
  const touched = Object.entries(form.getValues()).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
  );
  return Object.fromEntries(touched) as Partial<Values>;
}
