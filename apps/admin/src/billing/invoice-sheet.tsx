import { Button, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { bytesOf } from '../api/client';
import { saveAs } from '../api/transfers';
import type { Invoice } from '../api/types';
import { count, duration, locale, several } from '../format';
import { t } from '../language';
import { ActionButton } from '../ui/actions';
import { Card, Page, type Place } from '../ui/page';
import classes from './billing.module.css';
import { monthName } from './months';
import { exact } from './sums';

type Line = Invoice['lines'][number];

export const invoiceName = (number: number): string => t(`Invoice ${number}`, `账单 ${number}`);

function titleOf({ kind, name }: Line): string | undefined {
  return {
    fee: t(`Plan: ${name}`, `套餐：${name}`),
    model: name,
    sandbox: t('Sandbox time', '沙箱时长'),
    included: t('Usage included in the plan', '套餐内含用量'),
    rounding: t('Rounding', '舍入'),
    credit: t(`Credit: ${name}`, `抵扣：${name}`),
  }[kind];
}

function detailsOf({ days, lateFrom, calls, estimatedCalls, sandboxSeconds, ...tokens }: Line): string {
  const [read, written] = [count(tokens.inputTokens ?? 0), count(tokens.outputTokens ?? 0)];
  return [
    lateFrom && t(`Late from ${monthName(lateFrom)}`, `${monthName(lateFrom)}的补记用量`),
    days && several(days, 'day', '天'),
    calls && several(calls, 'call', '次调用'),
    estimatedCalls && t(`${count(estimatedCalls)} estimated`, `${count(estimatedCalls)} 次为估算`),
    calls && t(`${read} tokens in, ${written} out`, `输入 ${read} token，输出 ${written} token`),
    sandboxSeconds && duration(sandboxSeconds * 1000),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function InvoiceLines({ lines, total, currency }: Pick<Invoice, 'lines' | 'total' | 'currency'>): ReactNode {
  return (
    <table className={classes.items}>
      <thead>
        <tr>
          <th scope="col">{t('Item', '项目')}</th>
          <th scope="col">{t(`Amount (${currency})`, `金额（${currency}）`)}</th>
        </tr>
      </thead>
      <tbody>
        {lines.map((line, place) => (
          <tr key={place}>
            <td>
              {titleOf(line)}
              <Text size="xs" c="dimmed">
                {detailsOf(line)}
              </Text>
            </td>
            <td className={classes.figure}>{exact(line.amount, currency)}</td>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">{t('Total', '合计')}</th>
          <td className={classes.figure}>{exact(total, currency)}</td>
        </tr>
      </tfoot>
    </table>
  );
}

const Entry = ({ label, text }: { label: string; text: string }): ReactNode => (
  <div>
    <Text size="xs" c="dimmed">
      {label}
    </Text>
    <Text style={{ whiteSpace: 'pre-line' }}>{text}</Text>
  </div>
);

interface Props {
  invoice: Invoice;
  parent: Place;
  fetchCsv: () => Promise<{ response: Response }>;
  /** More buttons. */
  beside?: ReactNode;
}

/** The same page for the company and for the operator. */
export function InvoiceSheet({ invoice, parent, fetchCsv, beside }: Props): ReactNode {
  const { number, month, timeZone, seller, company, billTo, issuedAt } = invoice;
  const download = async (): Promise<void> => saveAs(`invoice-${number}.csv`, await bytesOf(fetchCsv()));
  const actions = (
    <>
      {beside}
      <ActionButton size="sm" label={t('Download CSV', '下载 CSV')} run={download} />
      <Button onClick={() => print()}>{t('Print', '打印')}</Button>
    </>
  );
  return (
    <Page title={monthName(month)} parent={parent} actions={actions}>
      <Card>
        <Stack component="article" className={classes.sheet} gap="lg">
          <Title order={2} fz={22}>
            {invoiceName(number)}
          </Title>
          <SimpleGrid cols={2}>
            {seller && <Entry label={t('From', '开票方')} text={seller} />}
            <Entry label={t('To', '付款方')} text={`${company}\n${billTo}`} />
            <Entry label={t('Period', '账期')} text={`${monthName(month)} (${timeZone})`} />
            <Entry
              label={t('Issued', '开具日期')}
              text={new Date(issuedAt).toLocaleDateString(locale, { dateStyle: 'long', timeZone })}
            />
          </SimpleGrid>
          <InvoiceLines {...invoice} />
        </Stack>
      </Card>
    </Page>
  );
}
