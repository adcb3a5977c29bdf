import { CodedError, shorten, storableText } from '#libs/foundation';
import type { ProviderError } from './wire/wire-api.js';

/** `retry`: the same request may work soon. `agent`: another request may, as after compacting. `none`: a person has to act. */
type Remedy = 'retry' | 'agent' | 'none';

const FAILURES = {
  provider_key_rejected: [
    'none',
    "The model provider refused the API key. An admin needs to check the provider's key.",
  ],
  provider_out_of_credit: [
    'none',
    'The account at the model provider has run out of credit. An admin needs to top it up.',
  ],
  model_unknown: [
    'none',
    "The model provider does not know this bot's model. An admin needs to check the model's id and the provider's address.",
  ],
  provider_redirected: [
    'none',
    "The model provider answered with a redirect, which Workmate never follows. An admin needs to correct the provider's address.",
  ],
  operator_model_unavailable: [
    'none',
    "The service's own model cannot be used just now. That is for the operator to mend, and costs the company nothing.",
  ],
  private_address: ['none', "The model provider's address is a private one, which the operator has not allowed."],
  provider_rate_limited: ['retry', 'The model provider is limiting requests just now. Try again in a minute.'],
  provider_error: ['retry', 'The model provider has a fault of its own just now. Try again in a minute.'],
  provider_unreachable: [
    'retry',
    'The model provider could not be reached, or did not answer in time. Try again in a minute.',
  ],
  provider_stream_cut: ['retry', "The model's answer broke off part of the way through. Try again."],
  context_overflow: [
    'agent',
    'This is more than the model can read, even after the conversation was shortened. Ask for a smaller part of it.',
  ],
  model_request_rejected: ['agent', 'The model provider refused the request.'],
} as const satisfies Record<string, [Remedy, string]>;

export type ModelFailureCode = keyof typeof FAILURES;

export class ModelFailure extends CodedError {
  readonly remedy: Remedy;

  constructor(code: ModelFailureCode, providerSaid?: string) {
    const [remedy, message] = FAILURES[code];
    super(code, providerSaid ? `${message} It said: ${shorten(storableText(providerSaid), 300)}` : message);
    this.remedy = remedy;
  }
}

const OVERFLOW =
  /context.length.exceeded|context.window.exceed|maximum (context|prompt) length|(exceeds?|longer than|greater than)[\w ']{0,30} context|(prompt|input) (is )?too long|exceeds the maximum number of tokens|exceeded model token limit|range of input length should be/i;
const NO_CREDIT = /insufficient_quota|billing_error|insufficient balance|credit balance is too low/i;
const NO_MODEL = /model_not_found|model not exist/i;

/** `status` is 200 for an error that came inside a stream. */
export function failureOf(status: number, error: ProviderError | undefined): ModelFailure {
  const said = [error?.type, error?.code, error?.message].join(' ');
  if (status >= 300 && status < 400) return new ModelFailure('provider_redirected');
  if (status === 402 || NO_CREDIT.test(said)) return new ModelFailure('provider_out_of_credit');
  if (status === 404 || NO_MODEL.test(said)) return new ModelFailure('model_unknown');
  if (status === 401 || status === 403) return new ModelFailure('provider_key_rejected');
  if (status === 429 || said.includes('rate_limit')) return new ModelFailure('provider_rate_limited');
  if (status === 413 || OVERFLOW.test(said)) return new ModelFailure('context_overflow');
  if (status >= 500 || status === 408 || status === 409 || status < 300) return new ModelFailure('provider_error');
  return new ModelFailure('model_request_rejected', error?.message);
}
