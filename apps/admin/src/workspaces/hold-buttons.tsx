import { type ReactNode, useState } from 'react';
import { client, hasCode } from '../api/client';
import { t } from '../language';
import { ActionButton } from '../ui/actions';

interface Props {
  path: { workspace: string; id: string };
  /** Missing for someone who may not put it into the workspace. */
  release: string | undefined;
  discard?: string;
}

/** For work that is held. Only after a conflict has been named can it be overridden. */
export function HoldButtons({ path, release, discard }: Props): ReactNode {
  const [hasConflict, setConflict] = useState(false);
  const land = (): Promise<unknown> =>
    client
      .POST('/api/v1/workspaces/{workspace}/holds/{id}/release', { params: { path }, body: { overwrite: hasConflict } })
      .catch((error: unknown) => {
        if (!hasCode(error, 'hold_conflicts')) throw error;
        setConflict(true);
      });
  return (
    <>
      {release &&
        (hasConflict ? (
          <ActionButton
            color="red.9"
            variant="filled"
            label={t('It conflicts: replace later work', '有冲突：覆盖之后的改动')}
            warning={t(
              'Someone has changed the same files since. Their version stays in the history, and this one takes its place.',
              '之后有人改动了同样的文件。对方的版本会保留在历史中，并被此版本取代。',
            )}
            run={land}
          />
        ) : (
          <ActionButton variant="filled" label={release} run={land} />
        ))}
      {discard && (
        <ActionButton
          label={discard}
          warning={t(
            'These changes are dropped, and do not reach the workspace.',
            '这些改动将被丢弃，不会进入工作区。',
          )}
          run={() => client.DELETE('/api/v1/workspaces/{workspace}/holds/{id}', { params: { path } })}
        />
      )}
    </>
  );
}
