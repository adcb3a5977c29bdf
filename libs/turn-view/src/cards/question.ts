import { type Card, CARD_LIMITS, type Section } from '../card.js';
import { head, oneLine, spelledOut } from '../text.js';
import type { Asked, ChoiceGroup } from '../view.js';
import { type Language, type Verb, WORDS } from '../words.js';
import { buttonsOf } from './buttons.js';

const DETAIL_CHARACTERS = 1200;
const DETAIL_LINES = 40;
const TITLE_CHARACTERS = 200;
const NAME_CHARACTERS = 60;

const VERBS: Record<Asked['kind'], Verb[]> = {
  permission: ['allow', 'always', 'deny'],
  protected: ['approve', 'deny'],
  choice: ['pick'],
};
const TONES: Record<Asked['status'], Card['tone']> = {
  open: 'asking',
  allowed: 'good',
  always: 'good',
  picked: 'good',
  denied: 'bad',
  expired: 'plain',
  withdrawn: 'plain',
};

export const selectAction = (questionId: string, group: number): string => `pick-${group}:${questionId}`;

const shownPart = (detail: string): string =>
  head(detail, DETAIL_CHARACTERS).split('\n').slice(0, DETAIL_LINES).join('\n');

/** The file that has to go with a card which cannot hold the whole of its detail. */
export function wholeDetail({ number, kind, detail }: Asked): { name: string; text: string } | undefined {
  const text = spelledOut(detail);
  return shownPart(text) === text
    ? undefined
    : { name: `approval-${number}.${kind === 'protected' ? 'diff' : 'txt'}`, text };
}

export function questionCard(asked: Asked, language: Language): Card {
  const words = WORDS[language];
  const { id, number, kind, summary, groups, status, deciderName } = asked;
  const isOpen = status === 'open';
  const verdict = isOpen ? [] : [words.settled[status](oneLine(deciderName ?? '', NAME_CHARACTERS))];
  const covers = kind === 'permission' && (isOpen || status === 'always') ? [words.covers(asked.pattern)] : [];
  const lines = [...pickedLines(asked), ...verdict, ...covers];
  return {
    title: oneLine(summary, TITLE_CHARACTERS),
    tone: TONES[status],
    sections: [...detailSections(asked, language), ...(lines.length > 0 ? [{ lines }] : [])],
    selects: (isOpen ? groups : []).map(({ title, options }, index) => ({
      action: selectAction(id, index),
      label: oneLine(title, CARD_LIMITS.label) || words.pickOne,
      options: options.map(optionLabel),
    })),
    buttons: buttonsOf(id, isOpen ? VERBS[kind] : [], language),
    footer: isOpen ? `${kind === 'choice' ? '' : `#${number} · `}${words.typed[kind]}` : undefined,
  };
}

/** What the agent is told of a pick, in the person's name. */
export function pickMessage({ groups, picks }: Pick<Asked, 'groups' | 'picks'>, language: Language): string {
  const lines = groups.map(({ title, options }, index) => {
    const option = WORDS[language].option(options[picks[index] ?? 0]?.marker ?? '');
    return groups.length > 1 ? `${title || index + 1}${language === 'zh' ? '：' : ': '}${option}` : option;
  });
  return lines.join('\n');
}

function optionLabel({ marker, label }: ChoiceGroup['options'][number]): string {
  return oneLine(`${marker}. ${label}`, CARD_LIMITS.label);
}

function pickedLines({ status, groups, picks }: Asked): string[] {
  if (status !== 'picked') return [];
  return groups
    .flatMap(({ options }, index) => options.filter((_, place) => place === picks[index]))
    .map((option) => `✓ ${optionLabel(option)}`);
}

function detailSections(asked: Asked, language: Language): Section[] {
  if (!asked.detail) return [];
  const whole = wholeDetail(asked);
  if (!whole) return [{ code: spelledOut(asked.detail) }];
  const code = shownPart(whole.text);
  return [{ code }, { lines: [WORDS[language].cut(whole.text.length - code.length, whole.name)] }];
}
