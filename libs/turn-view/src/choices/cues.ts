const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => `(?:${source})`).join('|'), 'im');

/** Words that can only be about picking from a list. */
const PICKS = anyOf(
  /(^|[.!?:;,—–(-]\s*|\b(so|and|but)\s)which\b(?! (is why|means|makes))[^.!\n]*\?/,
  /\b(know|tell me|tell us|say|confirm|decide|sure|hear) which\b/,
  /(^|[^\w\s'’]\s*|\b(please|just|so|you|you to|can|to|and)\s)(pick|choose|select)\b(?! up)|\bby (choosing|picking)\b/,
  /\b(reply|respond|answer|send( me)?|give me|type|tell me|say)( back)?( with)?( just)? (an?|the|one|your|both|two|three|\w+ the) (\w+ )?(number|letter|option|pick|choice|one)s?\b/,
  /\b(reply|respond|answer|say|type)( with)? ["'“]?[a-d1-4]["'”]?(,| or\b|\/)/,
  /\b[a-e1-5],? or (option )?[b-f2-6]\s*[?.,]/,
  /\byour (call|pick|choice|preference)s?\b|\bneed (a|an|your|one|two|three|\d)( \w+)? (decision|choice)s?\b/,
  /\b(up|down|over) to you\b|\byou (decide|land)\b|\b(do|would) you (prefer|rather)\b/,
  /哪(一|个|种|条|套|项|款|家|天|位|版|份|段|场|档|类|张|台|间|边)[^。！\n]*[?？]/,
  /(告诉我|回复我?|确认|说一?下|说一声|看看?|定一?下|选|挑|要|用|走|按)[^。！，\n]{0,8}哪(一|个|种|条|套|项|款|家|版|份)/,
  /(请|麻烦|需要|等|由|供|帮忙)[你您]?[^。！，\n]{0,12}(选|挑|拍板|定夺|定一下|做个?决定|定[:：。])/,
  /(^|[，。])(先|再|请)?选[^。！，\n]{0,10}[:：]$/,
  /[你您](们)?(来|先|再|直接)?(选|挑|拍板|定夺|决定|定(?![的了位时义期]))|[你您](更)?(倾向|偏向|说了算)|听[你您]的|选好/,
  /(选|挑|定)(一个|一种|一项|一条|一套|一版|一下|其一|个)|[二三四五多]选一|各选/,
  /回(复|个|我)[^。！\n]{0,6}(编号|序号|数字|字母|选项|方案|[a-d1-4]\s*(或|\/|、|，|,))/,
  /[a-e1-5一二三]\s*还是\s*(方案)?\s*[b-f2-6二三四]/,
);

/** Questions that a yes or a no does not answer. They are about picking only where options stand beside them. */
const OPEN_QUESTION = anyOf(
  /(^|[.!?:;,—–]\s*|\b(so|and|but)\s)(how|what|where|when|who|whom|whose)\b(?! (about|if|do you think))[^.!\n]*\?/,
  /\b(do you want|would you like|should|shall|is (it|this))\b[^.!?\n]*\bor\b[^.!\n]*\?/,
  /\b(do you want|would you like|should i|shall i|should we|want me to)( me)?( to)?\s*[:…]/,
  /\b(go|going) with\b[^.!\n]*\bor\b[^.!\n]*\?/,
  /\b(let me know|tell me) (how|what|who|where|when) (you|to)\b(?! (think|find|see|get))/,
  /(怎么(?!样)|如何(?![?？])|怎样|什么|哪|谁|还是|多久|几)[^。！吗\n]*[?？]|[你您]是?(想|希望|要)[^。！，\n]{0,12}[:：]$/,
);

/** Questions that a writer asks only to answer them. */
const RHETORICAL = anyOf(
  /\bwhy\b|\bwhat('s| is| was| has)? (happened|changed|new|next|left|went|caused|wrong)\b|\bwhat (did|does) (i|we|it|this|that)\b/,
  /\bhow (do(es)? (i|it|this|you(?! (want|like)))|did|to)\b/,
  /为什么|为啥|怎么回事|发生了什么|(改|做|发现|更新|意味着)了?(些)?什么[?？]|有哪些|(怎么|如何)(操作|配置|申请|使用|设置)/,
);

const OPTIONS = anyOf(
  /\b(i|we|you) (could|can either)\s*:|\b(options?|ways|approaches|alternatives|choices|paths|routes|candidates|slots|versions|directions|possibilities)\b/,
  /方案|选项|选择|可选|候选|备选|[两二三四五几]\s*(种|条路|个(办法|方向|思路|版本))/,
);

const NOT_OPTIONS = anyOf(
  /\b(steps?|findings?|agenda|checklist|timeline|summary|changes|causes?|instructions|what i (did|found|changed)|in (this )?order|as follows)\b/,
  /步骤|流程|发现|结论|议程|原因|总结|进展|已完成|做了|改动|排查|顺序|时间线/,
);

/** "I chose", "we went with": the choosing is over. */
const DECIDED = anyOf(
  /\b(i|we)('ve| have)? (chose|chosen|picked|selected|went with|gone with|decided)\b|\b(you|they) (chose|picked|selected|took)\b/,
  /\b(decisions? (came|were|was|made|reached)|(poll|vote|voting) (has |is )?closed|nothing for you to do)\b/,
  /(已经?|最终|最后)(选|定|采用|按)|我(们)?(选了|选择了|采用了)|[你您](选的|选了|定的|定了)/,
);

const withoutQuotes = (text: string): string => text.replace(/["“「][^"”」\n]*[?？]["”」]/g, '');

export const asksToPick = (text: string): boolean =>
  PICKS.test(withoutQuotes(text).replace(new RegExp(DECIDED, 'gim'), '.'));
export const asksOpenly = (text: string): boolean => OPEN_QUESTION.test(withoutQuotes(text)) && !RHETORICAL.test(text);
export const asksAnything = (text: string): boolean => isQuestion(withoutQuotes(text)) && !RHETORICAL.test(text);
export const isDecided = (text: string): boolean => DECIDED.test(text);
export const announcesOptions = (text: string): boolean => OPTIONS.test(text);
export const announcesSomethingElse = (text: string): boolean => NOT_OPTIONS.test(text) && !OPTIONS.test(text);
export const isQuestion = (text: string): boolean => /[?？]/.test(text);
