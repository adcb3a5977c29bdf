import type { ProvidedModel } from '#libs/models';
import type { LaunchModel } from '#libs/runtimes';

/** All that a runtime is told of a model. */
export function launchModelOf({ id, provider, contextTokens, maxOutputTokens, images }: ProvidedModel): LaunchModel {
  return { id, api: provider.api, contextTokens, maxOutputTokens, images };
}
