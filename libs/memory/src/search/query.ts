const DAY_MS = 86_400_000;
/** People speak of a day for a while after it. */
const DAYS_AFTER = 7;

/** The one speaker that a query names, by their name or a part of it, and the query without that. `speakers` are their terms. */
export function namedSpeaker(query: string, speakers: string[]): { speaker?: string; rest: string } {
  const plain = query.normalize('NFKC');
  const found = speakers.flatMap((speaker) => {
    const parts = speaker
      .slice(1)
      .replace(/ \((bot|guest)\)$/, '')
      .split(' ')
      .filter(({ length }) => length > 1);
    const name = new RegExp(
      `(?<![a-z\\d])(?:${parts.map((part) => RegExp.escape(part)).join('|')})(?:['’]s)?(?![a-z\\d])`,
      'giu',
    );
    const hits = parts.length > 0 ? (plain.match(name)?.join('').length ?? 0) : 0;
    return hits > 0 ? [{ speaker, hits, rest: plain.replace(name, ' ') }] : [];
  });
  // "Robin Ash" names one person, though another is a Robin too.
  const [first, second] = found.toSorted((a, b) => b.hits - a.hits);
  return first && first.hits !== second?.hits ? first : { rest: query };
}

/** Whether a day, counted from 1970, is in or just after a date or month that the query names. With no year, that of any year. */
export async function namedPeriod(query: string, today: string): Promise<(day: number) => boolean> {
  // Loaded when first needed, as most processes never search.
  const [en, zh] = await Promise.all([import('chrono-node/en'), import('chrono-node/zh')]);
  const now = new Date(`${today}T12:00`);
  const dates = [...en.parse(query, now), ...zh.parse(query, now)].map(({ start }) => start);
  const periods = dates.flatMap((date) => {
    const isDay = date.isCertain('day') || date.isCertain('weekday');
    if (!isDay && !date.isCertain('month')) return [];
    const hasYear = date.isCertain('year') || !date.isCertain('month');
    return [{ year: hasYear ? date.get('year') : null, month: date.get('month'), day: isDay ? date.get('day') : null }];
  });
  const isNamed = (date: Date): boolean =>
    periods.some(
      ({ year, month, day }) =>
        (year ?? date.getUTCFullYear()) === date.getUTCFullYear() &&
        month === date.getUTCMonth() + 1 &&
        (day ?? date.getUTCDate()) === date.getUTCDate(),
    );
  return (day) =>
    periods.length > 0 &&
    Array.from({ length: DAYS_AFTER + 1 }, (_, back) => new Date((day - back) * DAY_MS)).some(isNamed);
}
