import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import { until } from '../support/waiting.js';

export interface Mail {
  /** As the envelope has them. */
  to: string[];
  from: string | undefined;
  subject: string;
  text: string;
}

/** A mail server on loopback that keeps what it is given. It refuses every address at `refused.example`. */
export class Mailbox {
  private readonly mails: Mail[] = [];
  private readonly smtp = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    allowInsecureAuth: true,
    closeTimeout: 1,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo: ({ address }, _session, done) =>
      done(address.endsWith('@refused.example') ? new Error('No such mailbox') : undefined),
    onData: (stream, { envelope }, done) => {
      const to = envelope.rcptTo.map(({ address }) => address);
      void buffer(stream).then(async (bytes) => {
        const { from, subject = '', text = '' } = await PostalMime.parse(bytes);
        this.mails.push({ to, from: from?.address, subject, text });
        done();
      });
    },
  });

  static async start() {
    const mailbox = new Mailbox();
    // A sender that is stopped resets its connection.
    mailbox.smtp.on('error', () => undefined);
    await once(mailbox.smtp.listen(0, '127.0.0.1'), 'listening');
    return mailbox;
  }

  /** What makes an installation send its mail here. */
  get env() {
    const { port } = this.smtp.server.address() as AddressInfo;
    return {
      WORKMATE_SMTP_URL: `smtp://workmate:p%40ss@127.0.0.1:${port}`,
      WORKMATE_MAIL_FROM: 'Workmate <workmate@host.example>',
    };
  }

  to(address: string, subject = /./) {
    return this.mails.filter((mail) => mail.to.includes(address) && subject.test(mail.subject));
  }

  untilMail(address: string, subject?: RegExp) {
    return until(`a mail to ${address}`, () => this.to(address, subject).at(-1));
  }

  stop() {
    return new Promise<void>((resolve) => this.smtp.close(resolve));
  }
}
