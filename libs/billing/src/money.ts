import { z } from 'zod';

/** In 10⁻¹² of a currency unit, which makes the price of one token a whole number. */
export type Money = bigint;

const PLACES = 12;
const GROUPED = /^\d{1,3}((,\d{3})+\.\d+|(,\d{3}){2,}|( \d{3})+(\.\d+)?)$/;
const GROUPED_WITH_DECIMAL_COMMA = /^[1-9]\d{0,2}(((\.\d{3})+|( \d{3})+),\d+|(\.\d{3}){2,})$/;
const DECIMAL_COMMA = /^\d+,\d{1,2}$/;
const NOT_AN_AMOUNT = 'must be a decimal string such as "1200.50", below a trillion, with no sign or currency symbol';

export function parseMoney(decimal: string): Money {
  const [whole = '', fraction = ''] = decimal.split('.');
  return BigInt(whole + fraction.padEnd(PLACES, '0'));
}

/** Exact, with at least `places` places. */
export function formatMoney(amount: Money, places = 2): string {
  const digits = (amount < 0n ? -amount : amount).toString().padStart(PLACES + 1, '0');
  const fraction = digits.slice(-PLACES).replace(/0+$/, '').padEnd(places, '0');
  return `${amount < 0n ? '-' : ''}${digits.slice(0, -PLACES)}${fraction && `.${fraction}`}`;
}

/** For a `numeric` column, which the driver gives as a string of digits. */
export const formatStored = (digits: string): string => formatMoney(BigInt(digits));

function plainDecimal(typed: string): string {
  const text = typed.normalize('NFKC').trim();
  if (GROUPED.test(text)) return text.replace(/[, ]/g, '');
  if (GROUPED_WITH_DECIMAL_COMMA.test(text)) return text.replace(/[. ]/g, '').replace(',', '.');
  return DECIMAL_COMMA.test(text) ? text.replace(',', '.') : text;
}

/** A sum as people type it. */
export const Amount = z
  .string(NOT_AN_AMOUNT)
  .overwrite(plainDecimal)
  .refine((text) => !/^\d{1,3},\d{3}$/.test(text), {
    error: 'has a comma that may mean thousands or a fraction. Leave it out, or write a point.',
    abort: true,
  })
  .regex(/^(\d{1,12}(\.\d{1,12})?|\.\d{1,12})$/, NOT_AN_AMOUNT);

export const Currency = z
  .string()
  .trim()
  .toUpperCase()
  .refine((code) => Intl.supportedValuesOf('currency').includes(code), 'must be a code such as USD, EUR or CNY');

export function placesOf(currency: string): number {
  return new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits ?? 2;
}

/** The least that can be paid: a cent, or a yen. */
export function coinOf(currency: string): Money {
  return 10n ** BigInt(PLACES - placesOf(currency));
}

export const sum = (amounts: Money[]): Money => amounts.reduce((total, amount) => total + amount, 0n);

/** For a sentence. A small sum keeps two digits that say something. */
export function moneyInWords(decimal: string, currency: string | null): string {
  const amount = Number(decimal);
  const isSmall = amount !== 0 && Math.abs(amount) < 0.1;
  const text = amount.toLocaleString(
    'en',
    isSmall ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  );
  return currency ? `${text} ${currency}` : text;
}
