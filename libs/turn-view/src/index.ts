export { type Button, type Card, CARD_LIMITS, type Section, type Select } from './card.js';
export { Narration, Progress } from './narration.js';
export { isSilence, withoutSilence } from './silence.js';
