const REMEMBER =
  /\b(?:remember|memori[sz]e|note|keep in mind|save|update|correct)\b|记住|记下|记一下|记录|记到|记入|更新|更正/i;
const FORGET = /\b(?:forget|drop|remove|delete)\b|忘[掉了记]|删[掉除]|去掉/i;
const FOR_OTHERS =
  /\b(?:for (?:every(?:one|body)|all|the (?:whole |entire )?(?:team|company))|everywhere|(?:company|team)-wide|(?:all|every|other) (?:your )?(?:rooms?|chats?|groups?|channels?|bots?)|(?:team|bot|company|shared)(?:'s)? (?:memory|scope))\b|(?:替|帮|给|为|对)(?:大家|所有人|全员|全公司|整个?团队)|(?:所有|全部|其他)的?(?:群|会话|聊天|机器人)|(?:团队|机器人|公司|共享)的?记忆|全局/i;
const REFUSAL = /\b(?:do not|don['’]t|never|not|no need to)\b[^,:;]{0,20}$|(?:别|不要|不用|不必|无需)[^，：；]{0,12}$/i;
const POINTS_AHEAD = /[:：]\s*$|\b(?:this|the following)\b[^:]*$|(?:下面|以下|这)[^：]*$/i;

const sentences = new Intl.Segmenter(undefined, { granularity: 'sentence' });

function asks(sentence: string, cue: RegExp): boolean {
  const found = cue.exec(sentence);
  return found !== null && !REFUSAL.test(sentence.slice(0, found.index));
}

/** The passages of a message that ask, in so many words, to remember something for other people, or to forget it. */
export function wishesIn(text: string, action: 'add' | 'edit' | 'drop'): string[] {
  const all = Array.from(sentences.segment(text), ({ segment }) => segment);
  return all.flatMap((sentence, index) => {
    const isWish = action === 'drop' ? asks(sentence, FORGET) : asks(sentence, REMEMBER) && asks(sentence, FOR_OTHERS);
    if (!isWish) return [];
    const next = all.findIndex((later, place) => place > index && later.trim());
    return [all.slice(index, POINTS_AHEAD.test(sentence) && next > 0 ? next + 1 : index + 1).join('')];
  });
}
