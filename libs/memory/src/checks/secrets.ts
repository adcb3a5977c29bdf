const LABEL = String.raw`pass(?:word|code|phrase|wd)|pwd|pin(?: code)?|(?:api|access|secret|private|licen[cs]e|recovery)[ _-]?(?:key|code)|token|secret|cvv|(?:passport|social security|national id|id card|card|bank account) (?:number|no\.?)|ssn`;
const LABEL_ZH = '密码|口令|密钥|秘钥|令牌|验证码|私钥|身份证号?码?|护照号码?|卡号';

/** In each, the secret is the last group that has matched, or else the whole match. */
const SHAPES = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----/g,
  /\b(?:sk|pk|rk)[-_][\w-]{16,}|\b(?:gh[pousr]|github_pat|glpat|npm|hf|wm[a-z])[_-][\w-]{16,}|\bxox[a-z]-[\w-]{10,}|\bxapp-[\w-]{10,}/g,
  /\b(?:AKIA|ASIA|LTAI)[A-Za-z\d]{12,}|\bAIza[\w-]{30,}|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+/g,
  /\w:\/\/[^\s/:@]{1,100}:([^\s/@]{1,200})@/g,
  /(?<!\d)(?:\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]|\d{3}-\d\d-\d{4})(?!\d)/g,
  /\bBearer ([\w.~+/-]{16,})/g,
];
const LABELLED = new RegExp(
  String.raw`(?:(?<![a-z])(${LABEL})(?![a-z])(?:(?: (?:for|of|on|to|at) [^\n.,;:=]{1,40}?)? (?:is now|is|was|(?:has )?changed to)\b| to\b|["']?\s*[:=]|(?=\s+\S*\d))|(${LABEL_ZH})(?:[^\n，。；!-~]{0,8}?(?:是|为|改成|[:：=]))?)[\s:："'“「\`]*([!#-&(-_a-~]{3,200})`,
  'gi',
);
/** What follows "the password is" where it is none. */
const ORDINARY =
  /^(?:[a-z]+(?:ed|ing|ly)|the|not|never|always|now|kept|same|only|too|weak|strong|wrong|for|required|valid|secret|set|our|your|his|her|their|still|due|also|one|two|\d{1,3})$/i;
const CARD = /(?<![\d.-])[3-6]\d{3}(?:[ -]?\d){11,15}(?!\d)/g;
const RANDOM = /(?<![\w/.=?&-])(?=[\w-]*\d[\w-]*\d)(?=[\w-]*[a-z])(?=[\w-]*[A-Z])[A-Za-z\d]{24,200}(?![\w/])/g;

function passesLuhn(number: string): boolean {
  const digits = Array.from(number.replace(/\D/g, ''), Number).reverse();
  return (
    digits.reduce((sum, digit, place) => sum + (place % 2 ? ((2 * digit) % 10) + Number(digit > 4) : digit), 0) % 10 ===
    0
  );
}

function labelledSecrets(text: string): string[] {
  return Array.from(text.matchAll(LABELLED)).flatMap(([, label = '', , value = '']) => {
    const secret = value.replace(/[.,;)]+$/, '');
    // "The token is rotated" and "the secret is patience" hold none, but a password can be any word.
    const couldBe = /[^a-z]/i.test(secret) || /^p(ass[wcp]|wd)/i.test(label) || !label;
    return couldBe && secret.length >= 3 && !ORDINARY.test(secret) ? [secret] : [];
  });
}

/** Keys, passwords, and the numbers of cards and identity papers. */
export function secretsIn(given: string): string[] {
  const text = given.normalize('NFKC');
  return [
    ...SHAPES.flatMap((shape) => Array.from(text.matchAll(shape), (match) => match[1] ?? match[0])),
    ...labelledSecrets(text),
    ...(text.match(CARD) ?? []).filter(passesLuhn),
    ...(text.match(RANDOM) ?? []),
  ];
}

/** `known` are those of its messages, where the words around them gave them away. */
export function holdsSecret(text: string, known: string[] = []): boolean {
  const plain = text.normalize('NFKC');
  return secretsIn(plain).length > 0 || known.some((secret) => plain.includes(secret));
}
