export { type AgentCommand, launchOfCommand } from './by-command.js';
export { Description, Order, profileOf } from './connector-terms.js';
export { RECEIPT, receiptFor, standingOf } from './installation.js';
export { DEFAULT_RUNTIME, KNOWN_PROFILES, knownProfile, pinsOf } from './known.js';
export type { Dialect, KnownProfile, LaunchContext, LaunchModel, Profile } from './profile.js';
export { type DeskPlace, type Seating, seatingAt, type SeatTerms, type SessionPlace } from './seating.js';
export { narrower, Tier, WireApi } from './terms.js';
