import type { Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { Inject, Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { CONFIG, type Config } from './config.js';

/** Only the API has one without the operator's setting. Links are never made from a request's Host header, which its sender chooses. */
@Injectable()
export class PublicUrl {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly http: HttpAdapterHost,
  ) {}

  /** As reached from this machine. */
  get listening(): string {
    const { address, port } = (this.http.httpAdapter.getHttpServer() as Server).address() as AddressInfo;
    const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
    return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  }

  /** Leaves an address that is whole already. */
  of(path: string): string {
    return path.startsWith('/') ? (this.config.publicUrl ?? this.listening) + path : path;
  }

  get isHttps(): boolean {
    return this.of('/').startsWith('https:');
  }

  webhook(channelId: string): string {
    return this.of(`/api/v1/webhooks/${channelId}`);
  }

  invitation(code: string): string {
    return this.of(`/invite/${code}`);
  }

  /** After the "#", a code reaches no proxy's log. */
  withCode(page: 'sign-in' | 'start' | 'reset', code: string): string {
    return this.of(`/${page}#${code}`);
  }
}
