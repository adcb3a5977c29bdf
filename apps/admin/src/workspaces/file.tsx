import { Button, Select, Stack, Text } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { client } from '../api/client';
import { saveAs } from '../api/transfers';
import { bytes as sizeOf, count } from '../format';
import { t } from '../language';
import { ENCODINGS } from '../names';
import { ActionButton } from '../ui/actions';
import { Code } from '../ui/code';
import { Markdown, WideTable } from '../ui/markdown';
import { Card, Empty } from '../ui/page';
import { Picture } from '../ui/picture';
import { linkTo, nameIn } from './links';
import { type At, PathBar } from './path-bar';
import { readFile, textOf, useFile } from './storage';
import { cellsOf, SHOWN_ROWS } from './table';

/** More than this makes the page slow. */
const LONGEST_TEXT = 1_000_000;
const LONGEST_MARKDOWN = 200_000;

function Sheet({ text }: { text: string }): ReactNode {
  const rows = useMemo(() => cellsOf(text), [text]);
  if (!rows) return <Code isWhole>{text.slice(0, LONGEST_TEXT)}</Code>;
  const [head = [], ...body] = rows;
  return (
    <>
      <WideTable>
        <thead>
          <tr>
            {head.map((cell, place) => (
              <th key={place}>{cell}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {body.map((cells, line) => (
            <tr key={line}>
              {cells.map((cell, place) => (
                <td key={place}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </WideTable>
      {rows.length === SHOWN_ROWS && (
        <Text c="dimmed">
          {t(`Only the first ${count(SHOWN_ROWS)} rows are shown.`, `仅显示前 ${count(SHOWN_ROWS)} 行。`)}
        </Text>
      )}
    </>
  );
}

/** HTML is shown as its source, and never drawn. */
function Preview({ name, text, size }: { name: string; text: string | undefined; size: number }): ReactNode {
  if (text === undefined)
    return (
      <Empty title={t('No preview', '无法预览')}>
        {sizeOf(size)} ·{' '}
        {t(
          'It is too large, or not text in this encoding. You can download it.',
          '文件过大，或不是此编码的文本。可以下载查看。',
        )}
      </Empty>
    );
  if (/\.(csv|tsv)$/i.test(name)) return <Sheet text={text} />;
  if (/\.(md|markdown)$/i.test(name) && text.length <= LONGEST_MARKDOWN)
    return (
      <Card>
        <Markdown text={text} />
      </Card>
    );
  return (
    <>
      <Code isWhole>{text.slice(0, LONGEST_TEXT)}</Code>
      {text.length > LONGEST_TEXT && (
        <Text c="dimmed">{t('Download it to see the rest.', '其余内容请下载查看。')}</Text>
      )}
    </>
  );
}

export function FileView({ workspace, path }: At): ReactNode {
  const [{ slug, mayChange }, name, [, navigate]] = [workspace, nameIn(path), useLocation()];
  const { content, bytes, size } = useFile(slug, path);
  const [encoding, setEncoding] = useState('utf-8');
  const text = useMemo(() => textOf(bytes, encoding), [bytes, encoding]);
  const isEditable = mayChange && encoding === 'utf-8' && text !== undefined && text.length <= LONGEST_TEXT;
  const remove = (): Promise<void> =>
    client
      .DELETE('/api/v1/workspaces/{workspace}/files/{path}', { params: { path: { workspace: slug, path } } })
      .then(() => navigate(linkTo(slug, 'files')));
  return (
    <Stack>
      <PathBar workspace={workspace} path={path}>
        {/\.(csv|tsv|txt)$/i.test(name) && (
          <Select
            size="xs"
            w={210}
            aria-label={t('Encoding', '编码')}
            data={ENCODINGS}
            value={encoding}
            onChange={(value) => value && setEncoding(value)}
          />
        )}
        <Button component={Link} href={linkTo(slug, 'history', path)} variant="default" size="xs">
          {t('Its history', '文件历史')}
        </Button>
        <ActionButton
          label={t('Download', '下载')}
          run={async () => saveAs(name, content ?? (await readFile(slug, path)))}
        />
        {mayChange && (
          <ActionButton
            label={t('Delete', '删除')}
            warning={t(
              `${name} is removed from the workspace. Its history stays.`,
              `${name} 将从工作区中移除，其历史仍会保留。`,
            )}
            run={remove}
          />
        )}
        {isEditable && (
          <Button component={Link} href={linkTo(slug, 'edit', path)} size="xs">
            {t('Edit', '编辑')}
          </Button>
        )}
      </PathBar>
      {content && /\.(png|jpe?g|gif|webp|avif|bmp|svg)$/i.test(name) ? (
        <Card>
          <Picture name={name} content={content} maxHeight={720} />
        </Card>
      ) : (
        <Preview name={name} text={text} size={size} />
      )}
    </Stack>
  );
}
