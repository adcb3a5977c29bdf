import { BullModule } from '@nestjs/bullmq';
import { type DynamicModule, Module, type OnModuleInit } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { type ConnectionOptions, createPostgresBackend, setDefaultBackendFactory } from 'bullmq';
import { LoggerModule } from 'nestjs-pino';
import { DataSource } from 'typeorm';
import { CONFIG, type Config } from './config.js';
import { refuseRoleThatBypassesRls, SnakeCaseNames } from './database.js';
import { loggingOptions } from './logging.js';
import { Mailer } from './mailer.js';
import { Notifications } from './notifications.js';
import { Outbound } from './outbound.js';
import { PublicUrl } from './public-url.js';

@Module({})
export class FoundationModule implements OnModuleInit {
  constructor(private readonly database: DataSource) {}

  static forApp(app: string, config: Config): DynamicModule {
    return {
      module: FoundationModule,
      global: true,
      imports: [
        LoggerModule.forRoot(loggingOptions(config, app)),
        BullModule.forRoot({ connection: queueConnection(config) }),
        TypeOrmModule.forRoot({
          type: 'postgres',
          url: config.databaseUrl,
          applicationName: `workmate-${app}`,
          autoLoadEntities: true,
          installExtensions: false,
          namingStrategy: new SnakeCaseNames(),
          connectTimeoutMS: 10_000,
          // The timeout frees the locks of a process that has frozen in mid-transaction.
          extra: { pipeline: true, idle_in_transaction_session_timeout: 60_000, idleTimeoutMillis: 300_000 },
          retryAttempts: 3,
          retryDelay: 1000,
        }),
      ],
      providers: [{ provide: CONFIG, useValue: config }, Mailer, Notifications, Outbound, PublicUrl],
      exports: [CONFIG, Mailer, Notifications, Outbound, PublicUrl],
    };
  }

  onModuleInit(): Promise<void> {
    return refuseRoleThatBypassesRls(this.database);
  }
}

function queueConnection({ redisUrl, databaseUrl }: Config): ConnectionOptions {
  if (redisUrl) return { url: redisUrl };
  setDefaultBackendFactory(createPostgresBackend);
  // A job is only a wake-up and the sweeper replaces lost ones, so the queue need not wait for the disk.
  return { connectionString: databaseUrl, max: 4, options: '-c synchronous_commit=off' } as ConnectionOptions;
}
