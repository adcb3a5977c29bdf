import { Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { bytesOf, client, SETTLED } from '../api/client';
import { saveAs } from '../api/transfers';
import type { Attachment } from '../api/types';
import { bytes } from '../format';
import { ActionButton } from '../ui/actions';
import { Picture } from '../ui/picture';

const SHOWN_BYTES = 5 * 2 ** 20;

const fetchFile = (id: string, attachment: string): Promise<Blob> =>
  bytesOf(
    client.GET('/api/v1/conversations/{id}/attachments/{attachment}', {
      params: { path: { id, attachment } },
      parseAs: 'stream',
    }),
  );

function Thumbnail({ conversationId, file }: { conversationId: string; file: Attachment }): ReactNode {
  const { data } = useQuery({
    queryKey: ['attachment', file.id],
    queryFn: () => fetchFile(conversationId, file.id),
    ...SETTLED,
  });
  return data && <Picture name={file.name} content={data} maxHeight={280} />;
}

export function Files({ conversationId, files }: { conversationId: string; files: Attachment[] }): ReactNode {
  if (files.length === 0) return null;
  return (
    <>
      {files
        .filter(({ imageType, size }) => imageType && size && size <= SHOWN_BYTES)
        .map((file) => (
          <Thumbnail key={file.id} conversationId={conversationId} file={file} />
        ))}
      <Group gap={6} maw="100%">
        {files.map(({ id, name, size }) => (
          <ActionButton
            key={id}
            maw="100%"
            leftSection={<Download />}
            disabled={size === null}
            label={size === null ? name : `${name} · ${bytes(size)}`}
            run={async () => saveAs(name, await fetchFile(conversationId, id))}
          />
        ))}
      </Group>
    </>
  );
}
