import { useSessionStorage } from '@mantine/hooks';
import { realm } from './realm';
import { useMe } from './session';

/** What a person has typed and not yet sent. It lasts as long as the tab, and is theirs alone. */
export function useDraft<Draft>(name: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const key = `workmate-draft ${realm.current} ${useMe().id} ${name}`;
  const [stored, store] = useSessionStorage<{ draft?: Draft }>({
    key,
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  return [stored.draft, (draft) => store({ draft })];
}
