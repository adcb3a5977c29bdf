/** What every card keeps to, so that it fits each platform however its text has to be escaped. */
export const CARD_LIMITS = {
  /** Of the title, the sections and the footer together, with a line break after each line. */
  characters: 1900,
  buttons: 5,
  selects: 4,
  options: 25,
  /** Of a button, a select or an option. */
  label: 72,
} as const;

export interface Button {
  /** What a click reports: at most 70 letters, digits, "-" and ":". */
  action: string;
  label: string;
  style?: 'primary' | 'danger';
}

export interface Select {
  /** As a button's. A click reports the picked option's place in the list under it, from "0". */
  action: string;
  label: string;
  options: string[];
}

/** `code` is shown in a fixed-width font, character for character. */
export type Section = { lines: string[] } | { code: string };

/** A message with controls, for any platform. All its text is literal: nothing in it is markup, a link or a mention. */
export interface Card {
  /** One line, which is also what a notification shows. */
  title: string;
  tone: 'busy' | 'asking' | 'good' | 'bad' | 'plain';
  sections: Section[];
  /** Where there are any, the first button submits them. */
  selects: Select[];
  buttons: Button[];
  /** One line of small print. */
  footer?: string;
}
