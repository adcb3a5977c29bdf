import { Module } from '@nestjs/common';
import { Runtimes } from './runtimes.js';

@Module({ providers: [Runtimes], exports: [Runtimes] })
export class AgentsModule {}
