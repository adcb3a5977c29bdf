import { Controller, Get, ServiceUnavailableException } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { z } from 'zod';
import { ForProbes } from '../http/access.js';
import { Answers } from '../http/openapi.js';

const Health = z.object({ status: z.literal('ok') });

@Controller()
@ForProbes()
export class HealthController {
  constructor(private readonly database: DataSource) {}

  @Get('healthz')
  @Answers('The process is alive', 200, Health)
  alive(): z.infer<typeof Health> {
    return { status: 'ok' };
  }

  /** The queue is not asked: a message that is stored gets its turn even if the queue is away just now. */
  @Get('readyz')
  @Answers('The database answers, so messages can be taken in', 200, Health)
  async ready(): Promise<z.infer<typeof Health>> {
    await this.database.query('select').catch(() => {
      throw new ServiceUnavailableException();
    });
    return { status: 'ok' };
  }
}
