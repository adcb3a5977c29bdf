import { Injectable } from '@nestjs/common';
import { parseJson } from '#libs/foundation';
import { type AnyCallContext, ModelCaller } from './model-caller.js';
import { Utility } from './utility.js';
import { WIRE_APIS } from './wire/wire-apis.js';

/** Gives a tenant's model as a {@link Utility}, whose calls are metered and logged like an agent's. */
@Injectable()
export class Utilities {
  constructor(private readonly caller: ModelCaller) {}

  /** A call that fails rejects with its ModelFailure. */
  open(
    context: Omit<AnyCallContext, 'payer'> & { payer: Omit<AnyCallContext['payer'], 'purpose'> },
    signal: AbortSignal,
  ): Utility {
    const api = WIRE_APIS[context.model.provider.api];
    return new Utility(context.model, async ({ purpose, prompt, input, maxTokens }) => {
      const own = { ...context, payer: { ...context.payer, purpose }, prompt: prompt.name };
      return api.answerIn(parseJson(await this.caller.ask(own, api.question(prompt.text, input, maxTokens), signal)));
    });
  }
}
