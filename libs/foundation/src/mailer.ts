import { Inject, Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import type { Transporter } from 'nodemailer';
import { CONFIG, type Config } from './config.js';

const PATIENCE_MS = 10_000;

/** Plain text, so that a name in it stays a name. */
export interface Letter {
  to: string;
  subject: string;
  text: string;
}

@Injectable()
export class Mailer implements OnApplicationShutdown {
  private readonly logger = new Logger(Mailer.name);
  private transport: Promise<Transporter> | undefined;

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  get isSetUp(): boolean {
    return this.config.mail !== undefined;
  }

  /** Resolves with whether the operator's mail server has taken it. */
  async send({ to, ...letter }: Letter): Promise<boolean> {
    const { mail } = this.config;
    if (!mail) return false;
    this.transport ??= import('nodemailer').then(({ createTransport }) =>
      createTransport({
        url: mail.url,
        pool: true,
        connectionTimeout: PATIENCE_MS,
        greetingTimeout: PATIENCE_MS,
        socketTimeout: 3 * PATIENCE_MS,
      }),
    );
    try {
      // As a string, an address would be read as a list of them.
      await (await this.transport).sendMail({ ...letter, from: mail.from, to: { name: '', address: to } });
      return true;
    } catch (err) {
      this.logger.warn({ err }, 'a mail could not be sent');
      return false;
    }
  }

  async onApplicationShutdown(): Promise<void> {
    (await this.transport)?.close();
  }
}
