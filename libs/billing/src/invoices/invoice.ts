import { type Cell, notFound, type Page, pageOf, type PageRequest, toCsv } from '#libs/foundation';
import type { TenantTx } from '#libs/tenancy';
import type { Draft } from './draft.js';

export interface Invoice extends Omit<Draft, 'operatorCost'> {
  id: string;
  number: number;
  timeZone: string;
  company: string;
  billTo: string;
  seller: string;
  issuedAt: Date;
}

export const INVOICE_COLUMNS = `id, number, month, currency, time_zone as "timeZone", company, bill_to as "billTo", seller, lines, total,
  issued_at as "issuedAt"`;

/** Newest first. */
export async function listInvoices(tx: TenantTx, { after, limit }: PageRequest): Promise<Page<Invoice>> {
  const sql = `select ${INVOICE_COLUMNS} from invoice
    where coalesce(number < (select number from invoice where id = $1), true) order by number desc limit $2`;
  return pageOf(await tx.rows<Invoice>(sql, [after, limit + 1]), limit);
}

export async function invoiceById(tx: TenantTx, id: string): Promise<Invoice> {
  const [invoice] = await tx.rows<Invoice>(`select ${INVOICE_COLUMNS} from invoice where id = $1`, [id]);
  if (!invoice) throw notFound('invoice');
  return invoice;
}

const DETAILS = [
  'kind',
  'name',
  'days',
  'lateFrom',
  'calls',
  'estimatedCalls',
  'inputTokens',
  'outputTokens',
  'sandboxSeconds',
  'amount',
] as const;

/** A row for each line and none for the total, so that the column of amounts adds up to it. */
export function invoiceCsv({ number, month, company, currency, lines }: Invoice): string {
  return toCsv([
    ['invoice', 'month', 'company', ...DETAILS, 'currency'],
    ...lines.map((line): Cell[] => [number, month, company, ...DETAILS.map((field) => line[field]), currency]),
  ]);
}
