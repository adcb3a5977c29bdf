import type { Button } from '../card.js';
import { type Language, type Verb, WORDS } from '../words.js';

const STYLES: Partial<Record<Verb, Button['style']>> = {
  allow: 'primary',
  approve: 'primary',
  pick: 'primary',
  save: 'primary',
  keep: 'primary',
  stop: 'danger',
  deny: 'danger',
  discard: 'danger',
};

export function buttonsOf(cardId: string, verbs: Verb[], language: Language): Button[] {
  return verbs.map((verb) => ({
    action: `${verb}:${cardId}`,
    label: WORDS[language].buttons[verb],
    style: STYLES[verb],
  }));
}

/** The command that an action stands for, and its card. */
export function readAction(action: string): { name: string; argument: string; cardId: string } | undefined {
  const [, name, argument = '', cardId] =
    /^([a-z]+)(?:-(\w+))?:([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/.exec(action) ?? [];
  return name && cardId ? { name, argument, cardId } : undefined;
}

/** What to type where there is nothing to press. */
export function typedForm({ action }: Button, prefix: string): string {
  return prefix + action.replace(/:.*/, '').replace('-', ' ');
}
