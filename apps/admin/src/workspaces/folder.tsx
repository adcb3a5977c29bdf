import { Button, FileButton, Group, Text } from '@mantine/core';
import { File as FileIcon, Folder as FolderIcon } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Link } from 'wouter';
import { client, hasCode } from '../api/client';
import { usePages } from '../api/pages';
import { MAX_UPLOAD_MB, refuseLarger } from '../api/transfers';
import { bytes } from '../format';
import { t } from '../language';
import { ActionButton, useWork } from '../ui/actions';
import { Empty } from '../ui/page';
import { Named, Quiet, Rows } from '../ui/rows';
import { Notice } from '../ui/status';
import { linkTo, within } from './links';
import { type At, PathBar } from './path-bar';
import { writeFile } from './storage';

export function Folder({ workspace, path }: At): ReactNode {
  const { slug, mayChange } = workspace;
  const list = usePages(
    ['folder', slug, path],
    (page) =>
      client.GET('/api/v1/workspaces/{workspace}/folder', {
        params: { path: { workspace: slug }, query: { ...page, path } },
      }),
    1000,
  );
  const [taken, setTaken] = useState<File[]>([]);
  const { follow, isBusy } = useWork();
  const resetPicker = useRef<() => void>(null);

  /** Nothing is replaced unasked. */
  async function upload(files: File[], replaces: '*' | null): Promise<void> {
    resetPicker.current?.();
    setTaken([]);
    for (const { name, size } of files) refuseLarger(MAX_UPLOAD_MB, name, size);
    for (const file of files)
      await writeFile(slug, within(path, file.name), file, replaces).catch((error: unknown) => {
        if (!hasCode(error, 'file_exists')) throw error;
        setTaken((others) => [...others, file]);
      });
  }

  const names = taken.map(({ name }) => name).join(', ');
  return (
    <>
      <PathBar workspace={workspace} path={path}>
        {mayChange && (
          <>
            <Button component={Link} href={linkTo(slug, 'edit', `${path}/`)} variant="default" size="xs">
              {t('New file', '新建文件')}
            </Button>
            <FileButton multiple resetRef={resetPicker} onChange={(files) => follow(upload(files, null))}>
              {(props) => (
                <Button variant="default" size="xs" loading={isBusy} {...props}>
                  {t(`Upload (${MAX_UPLOAD_MB} MB each)`, `上传（每个 ${MAX_UPLOAD_MB} MB 以内）`)}
                </Button>
              )}
            </FileButton>
          </>
        )}
      </PathBar>
      {taken.length > 0 && (
        <Notice tone="warning">
          <Group gap="xs">
            <Text flex="1 1 200px">
              {t(`Already here, and not replaced: ${names}`, `以下文件已存在，未被替换：${names}`)}
            </Text>
            <ActionButton label={t('Keep the old', '保留原文件')} run={() => setTaken([])} />
            <ActionButton label={t('Replace', '替换')} run={() => follow(upload(taken, '*'))} />
          </Group>
        </Notice>
      )}
      <Rows
        label={t('Files', '文件')}
        list={{ ...list, items: list.items?.filter(({ name }) => name !== '.gitkeep') }}
        keyOf={({ name }) => name}
        empty={<Empty title={t('This folder is empty', '这个文件夹是空的')} />}
        columns={[
          {
            title: t('Name', '名称'),
            cell: ({ name, kind }) => (
              <Group gap="sm" wrap="nowrap">
                {kind === 'folder' ? <FolderIcon /> : <FileIcon />}
                <Named name={name} href={linkTo(slug, kind === 'folder' ? 'files' : 'file', within(path, name))} />
              </Group>
            ),
          },
          {
            title: t('Size', '大小'),
            width: '80px',
            cell: ({ size }) => <Quiet>{size !== null && bytes(size)}</Quiet>,
          },
        ]}
      />
    </>
  );
}
