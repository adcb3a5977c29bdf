import { Module } from '@nestjs/common';
import { AuditTrail } from './audit-trail.js';
import { Witness } from './witness.js';

@Module({ providers: [AuditTrail, Witness], exports: [AuditTrail, Witness] })
export class AuditModule {}
