import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { api, client } from '../api/client';
import { InvoiceSheet } from '../billing/invoice-sheet';
import { t } from '../language';

export default function IssuedPage(): ReactNode {
  const params = { path: { id: useParams().id ?? '' } };
  const invoice = api.useSuspenseQuery('get', '/api/v1/operator/invoices/{id}', { params }).data;
  return (
    <InvoiceSheet
      invoice={invoice}
      parent={{ href: `/revenue?month=${invoice.month}`, label: t('Revenue', '收入') }}
      fetchCsv={() => client.GET('/api/v1/operator/invoices/{id}/csv', { params, parseAs: 'stream' })}
    />
  );
}
