import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { t } from '../language';
import { Guarded } from '../ui/guarded';
import { Page, Tabs } from '../ui/page';
import { Budgets } from './budgets';
import { Invoices } from './invoices';
import { Usage } from './usage';

const TABS = [
  { href: '/billing', label: t('Usage', '用量'), Content: Usage },
  { href: '/billing/budgets', label: t('Budgets', '预算'), Content: Budgets },
  { href: '/billing/invoices', label: t('Invoices', '账单'), Content: Invoices },
] as const;

export default function BillingPage(): ReactNode {
  const [path] = useLocation();
  const { href, Content } = TABS.find((tab) => tab.href === path) ?? TABS[0];
  return (
    <Page title={t('Billing', '费用')}>
      <Tabs places={[...TABS]} current={href} />
      <Guarded key={href}>
        <Content />
      </Guarded>
    </Page>
  );
}
