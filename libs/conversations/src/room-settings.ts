import { z } from 'zod';
import { displayName } from '#libs/foundation';
import { Language } from './language.js';

const anyCase = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), schema);

const FIELDS = {
  attention: anyCase(z.enum(['addressed', 'mention-only', 'keywords', 'always', 'off'])).describe(
    'What starts a turn in a group',
  ),
  keywords: z.array(displayName).max(100).describe('With `attention: "keywords"`, words that start a turn'),
  answerEveryone: z.boolean().describe('Whether addressing everyone counts as mentioning the bot'),
  members: z
    .union([z.literal('all'), z.array(z.uuid()).max(10_000)])
    .describe("Narrows the bot's own list of who may use it"),
  outsiders: z.boolean().describe('Whether people from outside the company are heard'),
  replyIn: anyCase(z.enum(['thread', 'place', 'place-unless-busy'])).describe('Where a mention in a group is answered'),
  maxMessages: z.int().min(0).max(1000).describe('How many observed messages a turn is given'),
  maxTokens: z.int().min(0).max(200_000).describe('How long those may be together'),
  keepDays: z.int().min(1).max(3650).describe('How long observed messages are kept, from their receipt'),
  language: anyCase(z.enum(['auto', ...Language.options])).describe("The language of Workmate's own words"),
};

export const RoomSettings = z.object(FIELDS);
export type RoomSettings = z.infer<typeof RoomSettings>;

/** What a channel or a room sets for itself. */
export type OwnSettings = Partial<RoomSettings>;

/** Null gives a setting up, so that it is inherited again. */
export type SettingChanges = { [Name in keyof RoomSettings]?: RoomSettings[Name] | null };
export const SettingChanges = z.strictObject(
  Object.fromEntries(Object.entries(FIELDS).map(([name, field]) => [name, field.nullish()])),
) as z.ZodType<SettingChanges>;

export const DEFAULT_SETTINGS: RoomSettings = {
  attention: 'addressed',
  keywords: [],
  answerEveryone: false,
  members: 'all',
  outsiders: false,
  replyIn: 'place',
  maxMessages: 50,
  maxTokens: 8000,
  keepDays: 30,
  language: 'auto',
};

export function changedSettings(own: OwnSettings, changes: SettingChanges): OwnSettings {
  return Object.fromEntries(Object.entries({ ...own, ...changes }).filter(([, value]) => value !== null));
}
