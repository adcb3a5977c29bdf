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

/** Models also put the word on a line of its own, before or after other words. */
export function withoutSilence(answer: string): string {
  const lines = answer.split('\n');
  const kept = lines.filter((line, index) => !((index === 0 || index === lines.length - 1) && isSilence(line)));
  return kept.length < lines.length ? kept.join('\n').trim() : answer;
}
