import { createHmac } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { CONFIG, type Config, deriveKey } from '#libs/foundation';
import { type CallContext, ModelCaller } from '#libs/models';
import { ModelProxy, type ProxyWatcher, type ServedModel } from './model-proxy.js';
import { type AgentTool, ToolServer } from './tool-server.js';
import { type Outside, TurnGateway } from './turn-gateway.js';

@Injectable()
export class Gateway {
  private readonly tokenKey: Buffer;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly caller: ModelCaller,
  ) {
    this.tokenKey = deriveKey(config.masterKey, 'gateway tokens');
  }

  open(
    conversationId: string,
    { asides, ...context }: CallContext & Pick<ServedModel, 'asides'>,
    watcher: ProxyWatcher,
    tools: AgentTool[],
    outside: Outside,
  ): TurnGateway {
    const { id, provider } = context.model;
    const model: ServedModel = { id, api: provider.api, asides, call: (request) => this.caller.call(context, request) };
    const models = new ModelProxy(model, this.config.turns.stepLimit, watcher);
    return new TurnGateway(this.tokenOf(conversationId), models, new ToolServer(tools, context.log, watcher), outside);
  }

  /**
   * An agent's environment is fixed when it starts, so the token stays the same from turn to turn. It is worth
   * nothing between them, or anywhere else: only a turn's gateway takes it, and that has no address outside the sandbox.
   */
  tokenOf(conversationId: string): string {
    return createHmac('sha256', this.tokenKey).update(conversationId).digest('base64url');
  }
}
