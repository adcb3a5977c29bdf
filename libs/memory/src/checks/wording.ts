const ABSOLUTE_DATE = /\b\d{4}-\d\d(?:-\d\d)?\b|\d{4}\s*年(?:\s*\d{1,2}\s*月(?:\s*\d{1,2}\s*[日号])?)?|\b20\d\d\b/g;
const RELATIVE_DATE =
  /\b(?:today|tonight|tomorrow|yesterday|(?:next|last|this|coming) (?:week(?:end)?|month|quarter|year|(?:mon|tues|wednes|thurs|fri|satur|sun)day)|in (?:\d|a|two|three|four|five|six) (?:days?|weeks?|months?)|(?:days?|weeks?|months?) (?:ago|from now))\b|[今明后昨前]天|[今明]晚|[今明去]年|[上下这本]个?(?:周|星期|礼拜|月|季度)|(?<![\d十])[\d一两三四五六七八九]个?(?:天|周|月)[后前]/gi;
/** "Last month's sales" stays as it is in a rule for every month. */
const RECURRING = /\b(?:every|each|always|daily|weekly|monthly|quarterly)\b|每|一律/i;

/** Words that say nothing of their own, and those that an entry needs to speak of a person. */
const FILLER = new Set(
  `a about all also always am an and any are as at be been being but by can could did do does for from had has have he her his i if in
   into is it its me must my no not now of on only or our please rather she should so than that the their them there they this to us
   was we were when which who will with would you your s t d ll re ve m
   ask asked asks like likes need needs prefer prefers preferred said says use used uses user want wants
   的 了 是 在 和 与 及 或 为 我 你 他 她 们 要 请 把 被 就 都 也 将 应 需 该 这 那 个 用 户 希 望 偏 好 喜 欢 使 已 由 于`.split(
    /\s+/,
  ),
);
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}])+/gu;
/** What is wrong unless it is exactly as it was said. */
const EXACT = /https?:\/\/[!-~]{0,500}[\w/]|[\w.+-]{1,64}@[\w.-]{0,200}\w|(?<![a-z])[a-z]*\d[a-z\d]{2,}/g;
const STEM_LETTERS = 4;

const words = new Intl.Segmenter('zh', { granularity: 'word' });

const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})/g, '');

/** Its words by their beginnings, and Chinese by its characters, so that another wording of the same thing has much the same. */
export function gistOf(text: string): Set<string> {
  const all = plain(text).replace(ABSOLUTE_DATE, ' ').match(WORD) ?? [];
  return new Set(
    all.filter((word) => !FILLER.has(word)).map((word) => (/\d/.test(word) ? word : word.slice(0, STEM_LETTERS))),
  );
}

/** How much of a text is found in `basis`, from 0 to 1. A number or an address that is not there makes it 0. */
export function shareFoundIn(text: string, basis: string): number {
  const said = plain(basis);
  if (!exactWordsOf(text).every((word) => said.includes(word))) return 0;
  const own = gistOf(text);
  return own.size === 0 ? 0 : own.intersection(gistOf(basis)).size / own.size;
}

export function exactWordsOf(text: string): string[] {
  return plain(text).replace(ABSOLUTE_DATE, ' ').match(EXACT) ?? [];
}

/** Words such as "tomorrow", where no date stands beside them. */
export function relativeDateIn(text: string): string | undefined {
  if (text.match(ABSOLUTE_DATE)?.some(({ length }) => length > 'YYYY年'.length) || RECURRING.test(text))
    return undefined;
  // 目前天津 holds 前天, but not as a word.
  const segments = words.segment(text);
  return Array.from(text.matchAll(RELATIVE_DATE)).find(({ index }) => segments.containing(index)?.index === index)?.[0];
}
