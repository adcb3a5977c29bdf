import { locale } from '../format';

/** Without a plan there is no currency, and sums are in whatever the providers' prices were entered in. */
type Currency = string | null;

function formatted(amount: string, currency: Currency, digits: Intl.NumberFormatOptions): string {
  const style = currency ? ({ style: 'currency', currency } as const) : { minimumFractionDigits: 2 };
  return new Intl.NumberFormat(locale, { ...style, ...digits }).format(amount as `${number}`);
}

/** A small sum keeps two digits that say something. */
export function rounded(amount: string, currency: Currency): string {
  const size = Math.abs(Number(amount));
  if (size > 0 && size < 0.1) return formatted(amount, currency, { maximumSignificantDigits: 2 });
  return formatted(amount, currency, currency ? {} : { maximumFractionDigits: 2 });
}

/** With every digit, so that an invoice's lines add up to its total. */
export const exact = (amount: string, currency: Currency): string =>
  formatted(amount, currency, { maximumFractionDigits: 12 });
