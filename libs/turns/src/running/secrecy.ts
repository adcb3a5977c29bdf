import type { Language } from '#libs/conversations';
import { sha256 } from '#libs/foundation';
import type { Mask } from '#libs/masking';
import type { Asking } from '../control/questions.js';
import { named } from '../words.js';

const en = {
  masked: (files: string) => `One of the company's keys or tokens was in these files, and now reads [masked]: ${files}`,
  leftOut: (files: string) => `Not saved, because one of the company's keys or tokens is in it: ${files}`,
  unsent: (files: string) => `Not sent, because one of the company's keys or tokens is in it: ${files}`,
};

const zh: typeof en = {
  masked: (files) => `以下文件含有公司的密钥或令牌，已替换为 [masked]：${files}`,
  leftOut: (files) => `以下文件含有公司的密钥或令牌，未保存：${files}`,
  unsent: (files) => `以下文件含有公司的密钥或令牌，未发送：${files}`,
};

const WORDS: Record<Language, typeof en> = { en, zh };

/** The files of one attempt in which a known secret was found, by what became of them. */
export class SecretFiles {
  readonly masked = new Set<string>();
  readonly leftOut = new Set<string>();
  readonly unsent = new Set<string>();

  warnings(language: Language): string[] {
    return (['masked', 'leftOut', 'unsent'] as const)
      .filter((fate) => this[fate].size > 0)
      .map((fate) => WORDS[language][fate](named([...this[fate]], language)));
  }
}

/** The pattern's key is hashed rather than masked, or allowing one command for good would allow it with any other secret. */
export function maskedAsking(mask: Mask, asking: Asking): Asking {
  const { patternKey } = asking;
  return mask.value(patternKey && mask.isIn(patternKey) ? { ...asking, patternKey: sha256(patternKey) } : asking);
}
