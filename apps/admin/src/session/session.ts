import { createMongoAbility, type MongoAbility, type RawRuleOf, subject } from '@casl/ability';
import { useSuspenseQuery } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import { api, client, SESSION } from '../api/client';
import type { Bot, Got } from '../api/types';
import { enter, realm } from './realm';

export type Session = Got<'/api/v1/session'>;

export interface Rights {
  /** Without `facts`, whether it may be done to any such subject. */
  can: (action: string, name: string, facts?: object) => boolean;
  canOnBot: (action: 'use' | 'update' | 'administer', bot: Bot) => boolean;
}

export const useSession = (): Session => useSuspenseQuery(SESSION).data;

export function useCompany(): Session['companies'][number] | undefined {
  return useSession().companies.find(({ id }) => id === realm.current);
}

let firstMemberId: string | undefined;

export function useMe(): Got<'/api/v1/me'> {
  const me = api.useSuspenseQuery('get', '/api/v1/me', {}, { staleTime: 10_000 }).data;
  // Someone else has signed in through another tab, and must not see what this one holds.
  useEffect(() => {
    firstMemberId ??= me.id;
    if (me.id !== firstMemberId) location.reload();
  }, [me.id]);
  return me;
}

const signOuts = new BroadcastChannel('workmate-sign-out');

function forgetAll(): void {
  // Drafts are kept there.
  sessionStorage.clear();
  enter(undefined, '/sign-in');
}

signOuts.addEventListener('message', forgetAll);

/** By the very rules that the API judges the member by. */
export function useRights(): Rights {
  const { abilities } = useMe();
  return useMemo(() => {
    const ability = createMongoAbility(abilities as RawRuleOf<MongoAbility>[]);
    const can: Rights['can'] = (action, name, facts) => ability.can(action, facts ? subject(name, { ...facts }) : name);
    const canOnBot: Rights['canOnBot'] = (action, { members, maintainers }) =>
      can(action, 'Bot', {
        openToAll: members === 'all',
        memberIds: members === 'all' ? [] : members,
        maintainerIds: maintainers,
      });
    return { can, canOnBot };
  }, [abilities]);
}

export async function signOut(): Promise<void> {
  await client.DELETE('/api/v1/session');
  signOuts.postMessage(null);
  forgetAll();
}
