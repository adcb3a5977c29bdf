import { Offers1798600002000 } from './migrations/offers.js';
import { Providers1798200003000 } from './migrations/providers.js';

export const modelsMigrations = [Providers1798200003000, Offers1798600002000];

export { providerNameOf } from './call-telemetry.js';
export { type CallContext, ModelCaller, type ModelRequest } from './model-caller.js';
export { playBack } from './play-back.js';
export { failureOf, ModelFailure } from './model-failure.js';
export { ModelsModule } from './models.module.js';
export { type Offer, OfferedModel, offerKeyContext, Offers, offersTo } from './offers.js';
export { Preset, PRESETS } from './presets.js';
export { Model, type Provider, WireApiName } from './provider.entity.js';
export { findModel, modelsOpenTo, type ProvidedModel, Providers } from './providers.js';
export { Trials } from './trials.js';
export { Utilities } from './utilities.js';
export { Prompt, Utility } from './utility.js';
export type { Reading } from './wire/wire-api.js';
export { WIRE_APIS } from './wire/wire-apis.js';
