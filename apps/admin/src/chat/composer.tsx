import { ActionIcon, Button, FileButton, Group, Stack, Text, Textarea } from '@mantine/core';
import { useIsMutating, useMutation } from '@tanstack/react-query';
import { ArrowUp, Paperclip, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { isPassing, refresh } from '../api/client';
import { explain } from '../api/problems';
import { MAX_UPLOAD_MB } from '../api/transfers';
import type { Bot } from '../api/types';
import { t } from '../language';
import { useDraft } from '../session/draft';
import { Markdown } from '../ui/markdown';
import { Notice } from '../ui/status';
import classes from './chat.module.css';
import { newMessageId, sendMessage } from './sending';

const RETRIES = 4;

/** What was typed stays, under the same id, until the server has it. So it is never lost, and never sent twice. */
export function Composer({ bot, onSent }: { bot: Bot; onSent: () => void }): ReactNode {
  const [draft, setDraft] = useDraft<{ id: string; text: string }>(`chat ${bot.id}`);
  const [files, setFiles] = useState<File[]>([]);
  const resetPicker = useRef<() => void>(null);
  // A message may still be on its way from before the person looked at another page.
  const mutationKey = ['message', bot.id];
  const isPending = useIsMutating({ mutationKey }) > 0;
  const {
    mutate,
    data: reply,
    isPaused,
    error,
    reset,
  } = useMutation({
    mutationKey,
    mutationFn: (message: { id: string; text: string }) => sendMessage(bot.slug, message, files),
    networkMode: 'online',
    retry: (failures, failure) => isPassing(failure) && failures < RETRIES,
    onSuccess() {
      setDraft(undefined);
      setFiles([]);
      onSent();
      void refresh();
    },
  });
  const isEmpty = !draft?.text.trim() && files.length === 0;

  function edit(text: string, attached = files): void {
    if (isPending) return;
    reset();
    resetPicker.current?.();
    setDraft({ id: newMessageId(), text });
    setFiles(attached);
  }
  const attach = (added: Iterable<File>): void => edit(draft?.text ?? '', [...files, ...added]);
  function send(): void {
    if (draft && !isEmpty && !isPending) mutate(draft);
  }

  function onKeyDown(event: KeyboardEvent): void {
    // With an input method, Enter picks a word. Safari tells that only by this code.
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    send();
  }

  const label = t(`Message ${bot.name}`, `给 ${bot.name} 发消息`);
  return (
    <Stack gap="xs" className={classes.column} pt={4}>
      {error && <Notice tone="bad">{explain(error)}</Notice>}
      {reply?.includes('#wml_') && (
        <Notice tone="plain">
          <Markdown text={reply} />
        </Notice>
      )}
      {isPaused && (
        <Notice tone="warning">
          {t('You are offline. This is sent as soon as you are back.', '网络已断开，恢复后会自动发送。')}
        </Notice>
      )}
      <div className={classes.composer}>
        <Textarea
          variant="unstyled"
          autosize
          maxRows={10}
          aria-label={label}
          placeholder={label}
          readOnly={isPending}
          value={draft?.text ?? ''}
          onChange={(event) => edit(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={({ clipboardData }) =>
            clipboardData.files.length > 0 && !clipboardData.getData('text') && attach(clipboardData.files)
          }
          onDrop={(event) => {
            if (event.dataTransfer.files.length === 0) return;
            event.preventDefault();
            attach(event.dataTransfer.files);
          }}
        />
        <Group gap={6} wrap="nowrap" align="flex-end">
          <FileButton multiple resetRef={resetPicker} onChange={attach}>
            {(props) => (
              <ActionIcon
                aria-label={t(`Attach files, up to ${MAX_UPLOAD_MB} MB`, `添加文件，合计不超过 ${MAX_UPLOAD_MB} MB`)}
                {...props}
              >
                <Paperclip />
              </ActionIcon>
            )}
          </FileButton>
          <Group gap={6} flex={1} miw={0} mih={28}>
            {files.map((file, place) => (
              <Button
                key={place}
                variant="default"
                size="compact-xs"
                maw="100%"
                rightSection={<X />}
                aria-label={t(`Remove ${file.name}`, `移除 ${file.name}`)}
                onClick={() => edit(draft?.text ?? '', files.toSpliced(place, 1))}
              >
                {file.name}
              </Button>
            ))}
            {files.length === 0 && (
              <Text size="xs" c="dimmed" truncate>
                {t(
                  `Files up to ${MAX_UPLOAD_MB} MB · /help lists the commands`,
                  `文件不超过 ${MAX_UPLOAD_MB} MB · 发送 /help 查看命令`,
                )}
              </Text>
            )}
          </Group>
          <ActionIcon
            variant="filled"
            color="brand"
            radius="xl"
            aria-label={t('Send', '发送')}
            disabled={isEmpty}
            loading={isPending}
            onClick={send}
          >
            <ArrowUp />
          </ActionIcon>
        </Group>
      </div>
    </Stack>
  );
}
