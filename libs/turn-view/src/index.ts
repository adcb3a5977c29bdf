export { Narration, Progress } from './narration.js';
export { isSilence, withoutSilence } from './silence.js';
