/** In each, the secret is the first group, or else the whole match. */
const SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----/g,
  /(?<![\w-])(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|npm|hf|wm[a-z])[_-][\w-]{16,}|(?:xox[a-z]|xapp)-[\w-]{10,})/g,
  /(?<![\w-])(?:(?:AKIA|ASIA|LTAI)[A-Za-z\d]{12,}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)/g,
  /\w:\/\/[^\s/:@]{1,100}:([^\s/@]{1,200})@/g,
  /(?<!\d)(?:\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dXx]|\d{3}-\d\d-\d{4})(?!\d)/g,
  /\bBearer ([\w.~+/-]{16,})/g,
  /(?<![\w/.=?&-])(?=[A-Za-z\d]{24,200}(?![\w/]))(?=[A-Za-z]*\d[A-Za-z]*\d)(?=[A-Z\d]*[a-z])(?=[a-z\d]*[A-Z])[A-Za-z\d]+/g,
];
const CARD = /(?<![\d.-])[3-6]\d{3}(?:[ -]?\d){11,15}(?!\d)/g;

const PASSWORD = String.raw`(?<![a-z])(?:pass(?:words?|code|phrase|wd)|pwd?|(?<=_)pass)(?![a-z])|密码|口令`;
const KEY = String.raw`(?<![a-z])(?:(?:api|access|secret|private|licen[cs]e|recovery)[ _-]?(?:key|code)|token|secret)(?![a-z])|密钥|秘钥|私钥|令牌`;
const NUMBER = String.raw`(?<![a-z])(?:pin(?: code)?|cvv|ssn|(?:passport|social security|national id|id card|card|bank account) (?:number|no\.?))(?![a-z])|验证码|身份证号?码?|护照号码?|卡号`;
const IS = String.raw`(?:(?: (?:for|of|on|to|at) [^\n,;:=]{1,40}?)? (?:is|was)(?: now| still| set to)? |["']? ?[:=]|(?:是|为|改成了?|改为))[\s:"'“「\x60]{0,4}`;

/** A password can be any word, where it is plainly given as one. */
const NAMED = [
  new RegExp(`(?:${PASSWORD})${IS}([a-z\\d]{3,64})(?=$|[\\n.,;!"'”」，。]| (?:and|but|so|now)\\b)`, 'gi'),
  new RegExp(`(?:${NUMBER})(?:${IS}|(?<![a-z]))([a-z]{0,2}\\d[\\d -]{1,28}\\d)`, 'gi'),
];
const ORDINARY =
  /^(?:[a-z]{4,}ed|secret|strong|weak|wrong|valid|optional|mandatory|missing|unknown|long|short|same|due|set)$/i;
const LABEL = new RegExp(`${PASSWORD}|${KEY}`, 'gi');
const NEAR_CHARACTERS = 60;

function passesLuhn(number: string): boolean {
  const digits = Array.from(number.replace(/\D/g, ''), Number).reverse();
  const doubled = (digit: number): number => ((2 * digit) % 10) + Number(digit > 4);
  return digits.reduce((sum, digit, place) => sum + (place % 2 ? doubled(digit) : digit), 0) % 10 === 0;
}

/** Letters with digits or with odd signs. Not an address, a version, or a product such as "1Password" or "SHA256". */
function looksMadeUp(word: string): boolean {
  const isKnownForm =
    /^(https?:|[\w.+-]+@\w[\w-]*\.|v?\d+\.\d|1password$|(sha|aes|rsa|oauth|base|ed)-?\d+$)|^[a-z\d-]+(\.[a-z\d-]+)+$/i.test(
      word,
    );
  return word.length >= 6 && /[a-z]/i.test(word) && /[\d!#$%&*@^~]/.test(word) && !isKnownForm;
}

/** In the same sentence as a word for a password or a key. */
function nearLabels(text: string): string[] {
  return Array.from(text.matchAll(LABEL)).flatMap(({ index, 0: label }) => {
    const before = text
      .slice(Math.max(0, index - NEAR_CHARACTERS), index)
      .split(/[.?] |[\n。]/)
      .at(-1);
    const after = text.slice(index + label.length, index + label.length + 2 * NEAR_CHARACTERS).split(/[.?] |[\n。]/)[0];
    const words = `${before} ${after}`.match(/[!#-&*+\--9?-Z^_a-z~]+(?::\/\/\S*)?/g) ?? [];
    return words.map((word) => word.replace(/^\*+|[.?*]+$/g, '')).filter(looksMadeUp);
  });
}

/** Keys, passwords, and the numbers of cards and identity papers. */
export function secretsIn(given: string): string[] {
  const text = given.normalize('NFKC');
  const found = (shape: RegExp): string[] => Array.from(text.matchAll(shape), (match) => match[1] ?? match[0]);
  const all = [
    ...SHAPES.flatMap(found),
    ...NAMED.flatMap(found).filter((word) => !ORDINARY.test(word)),
    ...nearLabels(text),
    ...found(CARD).filter(passesLuhn),
  ];
  return [...new Set(all)];
}

/** `known` are those of its messages, where the words around them gave them away. */
export function holdsSecret(text: string, known: string[] = []): boolean {
  const plain = text.normalize('NFKC');
  return secretsIn(plain).length > 0 || known.some((secret) => plain.includes(secret));
}
