import { useSuspenseQuery } from '@tanstack/react-query';
import { useLocationProperty } from 'wouter/use-browser-location';
import { answerOf, client, SETTLED } from '../api/client';
import type { operations } from '../api/schema.generated';
import { enter, realm } from '../session/realm';

type Addressee = operations['SessionController_addressee']['responses'][200]['content']['application/json'];

/** The button keeps turning until the next page is there. */
const untilGone = (): Promise<never> => new Promise(() => undefined);

/** The part of a link after its "#". */
export const useLinkCode = (): string => useLocationProperty(() => location.hash).slice(1);

export const useAddressee = (code: string): Addressee =>
  useSuspenseQuery({
    queryKey: ['addressee', code],
    queryFn: () => answerOf(client.POST('/api/v1/session/addressee', { body: { code } })),
    ...SETTLED,
  }).data;

export async function goIn(signingIn: Promise<{ data?: { companyIds: string[] } }>, path?: string): Promise<never> {
  const { companyIds } = await answerOf(signingIn);
  enter(companyIds.find((id) => id === realm.current) ?? companyIds[0], path);
  return untilGone();
}

export async function leaveForProvider(company: string, next: string): Promise<never> {
  location.assign((await answerOf(client.POST('/api/v1/session/single-sign-on', { body: { company, next } }))).url);
  return untilGone();
}
