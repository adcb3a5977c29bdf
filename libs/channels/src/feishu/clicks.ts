import { Logger } from '@nestjs/common';
import { z } from 'zod';
import type { Click, Language, Take } from '#libs/conversations';
import { PlatformId } from '../wire.js';
import { PersonKeys } from './messages.js';

/** Feishu waits three seconds, the way there and back included. */
const ANSWER_AFTER_MS = 2000;

const WORDS: Record<Language, { failed: string; late: string }> = {
  en: {
    failed: 'That did not go through. Please try again.',
    late: 'That is not confirmed yet. If the card does not change, please try again.',
  },
  zh: { failed: '操作未成功，请重试。', late: '操作尚未确认。如果卡片没有变化，请重试。' },
};

const logger = new Logger('FeishuClicks');

const Word = z.string().regex(/^[\w:-]{1,255}$/);

/** What a control hands back. `selects` has the action of each select of its form, by the element's name. */
const ControlValue = z.object({ action: Word, selects: z.record(z.string(), Word).optional() });
export type ControlValue = z.infer<typeof ControlValue>;

export const Triggered = z
  .object({
    event_id: PlatformId,
    operator: PersonKeys,
    action: z.object({
      value: ControlValue,
      option: z.unknown().optional(),
      form_value: z.record(z.string(), z.unknown()).nullish(),
    }),
  })
  .transform(({ event_id, operator, action: { value, option, form_value } }): Click => {
    const submitted = Object.entries(value.selects ?? {}).map(
      ([name, action]) => [action, form_value?.[name]] as const,
    );
    const picks = [...submitted, [value.action, option] as const].flatMap(([action, picked]) => {
      const place = Word.safeParse(picked).data;
      return place ? [[action, place] as const] : [];
    });
    return { key: event_id, personKeys: operator, action: value.action, picks: Object.fromEntries(picks) };
  });

const toast = (type: 'info' | 'warning' | 'error', content: string): object => ({ toast: { type, content } });

/** The callback's answer. Feishu never repeats a click, and nothing can be shown after this, so it tells of any doubt. */
export async function answerFeishuClick(click: Click, take: Take, language: Language): Promise<object> {
  const outcome = take({ type: 'click', click }).then(
    (words) => (words ? toast('info', words) : {}),
    (err: unknown) => {
      logger.error({ err }, 'a click could not be taken');
      return toast('error', WORDS[language].failed);
    },
  );
  const late = Promise.withResolvers<object>();
  const deadline = setTimeout(late.resolve, ANSWER_AFTER_MS, toast('warning', WORDS[language].late));
  return Promise.race([outcome, late.promise]).finally(() => clearTimeout(deadline));
}
