import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { BudgetExceeded } from '#libs/billing';
import { notFound, Outbound, parseJson, Refusal } from '#libs/foundation';
import { currentTenant, TenantDb, TenantSecrets } from '#libs/tenancy';
import { type AnyCallContext, ModelCaller } from './model-caller.js';
import { ModelFailure } from './model-failure.js';
import { type Model, Provider, requireSameServer } from './provider.entity.js';
import { keyContext } from './providers.js';
import { WIRE_APIS } from './wire/wire-apis.js';

const PATIENCE_MS = 45_000;
/** The least that OpenAI's Responses API takes. */
const ANSWER_TOKENS = 16;

export interface Trial extends Pick<Provider, 'api' | 'baseUrl'> {
  model: Model;
  apiKey?: string | undefined;
  /** The slug of a saved provider, whose key serves where none is given. */
  provider?: string | undefined;
}

/** Asks a model for one word, to see that address, key and model go together. It is metered like any call. */
@Injectable()
export class Trials {
  constructor(
    private readonly db: TenantDb,
    private readonly secrets: TenantSecrets,
    private readonly outbound: Outbound,
    private readonly caller: ModelCaller,
  ) {}

  /** Resolves with the answer, or rejects with a Refusal that bears the failure's code. */
  async run(tenantId: string, memberId: string, trial: Trial): Promise<{ answer: string; ms: number }> {
    await this.outbound.refusePrivate(trial.baseUrl);
    const [context, api] = [await this.contextOf(tenantId, memberId, trial), WIRE_APIS[trial.api]];
    const [startedAt, signal] = [Date.now(), AbortSignal.timeout(PATIENCE_MS)];
    const question = api.question('This is a test of the connection.', 'Answer with the word OK.', ANSWER_TOKENS);
    const body = await this.caller.ask(context, question, signal).catch((error: unknown) => {
      if (error instanceof BudgetExceeded)
        throw new Refusal('conflict', error.code, 'Too little is left of a budget for the test. Raise it first.');
      const failure = signal.aborted ? new ModelFailure('provider_unreachable') : error;
      throw failure instanceof ModelFailure ? new Refusal('upstream', failure.code, failure.message) : failure;
    });
    return { answer: api.answerIn(parseJson(body)).slice(0, 200), ms: Date.now() - startedAt };
  }

  private contextOf(
    tenantId: string,
    memberId: string,
    { api, baseUrl, model, apiKey, provider: slug }: Trial,
  ): Promise<AnyCallContext> {
    return this.db.run(tenantId, async (tx) => {
      const [tenant, saved] = [
        await currentTenant(tx),
        slug ? await tx.manager.findOneBy(Provider, { slug }) : undefined,
      ];
      if (saved === null) throw notFound('provider');
      if (saved && !apiKey) requireSameServer(saved, baseUrl);
      const id = saved?.id ?? newId();
      const sealedKey = apiKey ? this.secrets.seal(tenant, apiKey, keyContext(id)) : saved?.sealedKey;
      if (!sealedKey)
        throw new Refusal('invalid', 'invalid_input', 'apiKey: is needed for a provider that is not saved');
      return {
        tenant,
        model: { ...model, provider: { id, slug: slug ?? '', api, baseUrl, sealedKey, models: [model] } },
        payer: { purpose: 'trial', botId: null, memberId, turnId: null },
        isUnsaved: !saved,
      };
    });
  }
}
