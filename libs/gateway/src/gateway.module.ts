import { Module } from '@nestjs/common';
import { ModelsModule } from '#libs/models';
import { Gateway } from './gateway.js';

@Module({ imports: [ModelsModule], providers: [Gateway], exports: [Gateway] })
export class GatewayModule {}
