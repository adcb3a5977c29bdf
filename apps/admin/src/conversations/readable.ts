import { useSuspenseQuery } from '@tanstack/react-query';
import { client, hasCode } from '../api/client';

/** Of a group on a platform, a member may read only their own messages and turns. */
export function useIsReadable(id: string): boolean {
  return useSuspenseQuery({
    queryKey: ['readable', id],
    queryFn: () =>
      client.GET('/api/v1/conversations/{id}', { params: { path: { id } } }).then(
        () => true,
        (error: Error) => (hasCode(error, 'conversation_not_found') ? false : Promise.reject(error)),
      ),
  }).data;
}
