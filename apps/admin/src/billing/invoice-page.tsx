import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { api, bytesOf, client } from '../api/client';
import { saveAs } from '../api/transfers';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { InvoiceSheet } from './invoice-sheet';

export default function InvoicePage(): ReactNode {
  const params = { path: { id: useParams().id ?? '' } };
  const invoice = api.useSuspenseQuery('get', '/api/v1/invoices/{id}', { params }).data;
  const query = { month: invoice.month, invoiced: 'true' };
  const downloadLedger = async (): Promise<void> =>
    saveAs(
      `invoice-${invoice.number}-usage.csv`,
      await bytesOf(client.GET('/api/v1/usage/csv', { params: { query }, parseAs: 'stream' })),
    );
  return (
    <InvoiceSheet
      invoice={invoice}
      parent={{ href: '/billing/invoices', label: t('Invoices', '账单') }}
      fetchCsv={() => client.GET('/api/v1/invoices/{id}/csv', { params, parseAs: 'stream' })}
      beside={<ActionButton size="sm" label={t('Download each call', '下载调用明细')} run={downloadLedger} />}
    />
  );
}
