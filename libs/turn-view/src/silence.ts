const SILENCE = 'NO_REPLY';

/** Models dress the word up: in backticks, in bold, with a full stop. */
function bare(text: string): string {
  return text.replace(/^[\s`*"']+/, '').replace(/(?<![\s`*"'.。])[\s`*"'.。]+$/, '');
}

export function isSilence(answer: string): boolean {
  return bare(answer) === SILENCE;
}

/** True for text that is still arriving and must not be shown yet. */
export function mayBecomeSilence(text: string): boolean {
  return SILENCE.startsWith(bare(text));
}
