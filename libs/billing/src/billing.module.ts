import { Module } from '@nestjs/common';
import { Tenants } from '#libs/tenancy';
import { Invoices } from './invoices/invoices.js';
import { Revenue } from './invoices/revenue.js';
import { LapsedCalls } from './ledger/lapsed-calls.js';
import { subscribeToDefault } from './plans/account.js';
import { Plans } from './plans/plans.js';

@Module({ providers: [Invoices, LapsedCalls, Plans, Revenue], exports: [Invoices, LapsedCalls, Plans, Revenue] })
export class BillingModule {
  constructor(tenants: Tenants) {
    tenants.furnishEach(subscribeToDefault);
  }
}
