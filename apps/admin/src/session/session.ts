import { createMongoAbility, type MongoAbility, type RawRuleOf, subject } from '@casl/ability';
import { useSuspenseQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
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

export const useMe = (): Got<'/api/v1/me'> => api.useSuspenseQuery('get', '/api/v1/me', {}, { staleTime: 30_000 }).data;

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
  // Drafts are kept there.
  sessionStorage.clear();
  enter(undefined, '/sign-in');
}
