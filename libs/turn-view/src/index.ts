export { Narration, Progress } from './narration.js';
export { isSilence } from './silence.js';
