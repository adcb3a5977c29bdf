import { Button, Stack, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { hasCode, queries } from '../api/client';
import { t } from '../language';
import { useDraft } from '../session/draft';
import { ActionButton } from '../ui/actions';
import { Form } from '../ui/form';
import { Empty } from '../ui/page';
import { folderOf, linkTo } from './links';
import { type At, PathBar } from './path-bar';
import { textOf, useFile, writeFile } from './storage';

interface Edit {
  text: string;
  version: string | null;
}

/** An edit outlasts a reload, with the version that it began from. */
function Editor({ workspace, path, original }: At & { original: Edit }): ReactNode {
  const [{ slug }, [, navigate], isNew] = [workspace, useLocation(), original.version === null];
  const [draft, setDraft] = useDraft<Edit & { isOvertaken?: boolean }>(`file ${slug} ${path}`);
  const { text, version, isOvertaken } = draft ?? { ...original, isOvertaken: false };
  const form = useForm({ initialValues: { path: path.replace(/^\//, '') } });

  async function save(typedPath: string, replaces: string | null): Promise<void> {
    const target = isNew ? typedPath.trim() : path;
    // A text area gives every line ending as "\n".
    const content = original.text.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
    await writeFile(slug, target, new Blob([content]), replaces).catch((error: unknown) => {
      if (hasCode(error, 'file_changed')) setDraft({ text, version, isOvertaken: true });
      throw error;
    });
    await queries.invalidateQueries({ queryKey: ['file', slug, target] });
    navigate(linkTo(slug, 'file', target));
    setDraft(undefined);
  }

  const beside = (
    <>
      {isOvertaken && (
        <ActionButton
          size="sm"
          label={t('Replace their version', '覆盖对方的版本')}
          warning={t(
            'Their change stays in the history, but is no longer in the file.',
            '对方的改动会保留在历史中，但不再出现在文件里。',
          )}
          run={() => save(path, '*')}
        />
      )}
      <Button
        component={Link}
        href={isNew ? linkTo(slug, 'files', folderOf(path)) : linkTo(slug, 'file', path)}
        variant="default"
        onClick={() => setDraft(undefined)}
      >
        {t('Discard', '放弃修改')}
      </Button>
    </>
  );
  return (
    <Stack>
      <PathBar workspace={workspace} path={path} />
      <Form
        form={form}
        submit={(values) => save(values.path, version)}
        beside={beside}
        fields={{ invalid_path: 'path', file_exists: 'path', path_in_use: 'path' }}
      >
        {isNew && (
          <TextInput label={t('Path', '路径')} placeholder="knowledge/notes.md" {...form.getInputProps('path')} />
        )}
        <Textarea
          aria-label={t('Content', '内容')}
          rows={22}
          resize="vertical"
          spellCheck={false}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          value={text}
          onChange={(event) => setDraft({ text: event.target.value, version, isOvertaken })}
        />
      </Form>
    </Stack>
  );
}

function ExistingFile(at: At): ReactNode {
  const { bytes, version } = useFile(at.workspace.slug, at.path);
  const text = textOf(bytes);
  return text === undefined ? (
    <Empty title={t('Only text in UTF-8 can be edited here', '这里只能编辑 UTF-8 文本')} />
  ) : (
    <Editor {...at} original={{ text, version }} />
  );
}

/** A path that ends with a slash is the folder of a new file. */
export function FileEditor(at: At): ReactNode {
  return at.path.endsWith('/') ? <Editor {...at} original={{ text: '', version: null }} /> : <ExistingFile {...at} />;
}
