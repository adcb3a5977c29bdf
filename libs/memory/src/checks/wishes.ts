const EVERYONE = String.raw`(?:for (?:every(?:one|body)|all of us|the (?:whole |entire )?(?:team|company))|everywhere|(?:company|team)-wide|(?:in|for) (?:all|every) (?:your )?(?:rooms?|chats?|groups?|channels?|bots?))`;
const EVERYONE_ZH =
  '(?:(?:替|帮|给|为)(?:大家|所有人|全员|全公司|(?:整个)?团队)|在?(?:所有|全部)的?(?:群|会话|聊天)[里中]?都?|全局)';
const FOR_OTHERS = new RegExp(
  [
    String.raw`\b(?:remember|memori[sz]e)(?: this| that| it| the following)?,? ${EVERYONE}\b`,
    String.raw`\b${EVERYONE}[,:]? (?:please )?remember\b`,
    String.raw`\b(?:remember|add|save|put|note|update|correct)\b[^.:]{0,30}\b(?:team|bot|company|shared)(?:'s)? (?:memory|scope)\b`,
    `${EVERYONE_ZH}(?:记住|记下|记一下)`,
    '(?:记[到入在]|加[到入]|写[到入]|存[到入]|更新|更正)(?:团队|机器人|公司|共享)的?记忆',
  ].join('|'),
  'i',
);
const FORGET =
  /\bforget\b|\b(?:drop|remove|delete)\b[^.:]{0,60}(?:\bmemory\b|\bentry\b|#\d)|忘[掉了记]|删[掉除][^。]{0,30}(?:记忆|#\d)/i;
const REFUSAL = /\b(?:do not|don['’]t|never|not|no need to)\b[^,:;]{0,20}$|(?:别|不要|不用|不必|无需)[^，：；]{0,12}$/i;
/** A wish that says nothing itself is about the sentence after it. */
const ONLY_THE_WISH = /^[\s\p{P}]*(?:please|一下|这个|以下内容)?[\s\p{P}]*$/iu;

const sentences = new Intl.Segmenter(undefined, { granularity: 'sentence' });

/** The passages of a message that ask, in so many words, to remember something for other people, or to forget it. */
export function wishesIn(text: string, action: 'add' | 'edit' | 'drop'): string[] {
  const all = Array.from(sentences.segment(text), ({ segment }) => segment).filter((sentence) => sentence.trim());
  return all.flatMap((sentence, index) => {
    const cue = (action === 'drop' ? FORGET : FOR_OTHERS).exec(sentence);
    if (!cue || REFUSAL.test(sentence.slice(Math.max(0, cue.index - 40), cue.index))) return [];
    const rest = sentence.slice(cue.index + cue[0].length);
    return [rest.length < 20 && ONLY_THE_WISH.test(rest) ? sentence + (all[index + 1] ?? '') : sentence];
  });
}
