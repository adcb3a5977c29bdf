import { posix } from 'node:path';
import type { Word } from './shell.js';

export const isWithin = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** Tells where paths lead, by their text alone: the files, and any links among them, are in the sandbox. */
export class Workspace {
  private readonly readable: string[];
  private readonly home: string | undefined;

  constructor(
    readonly checkout: string,
    alsoReadable: string[] = [],
  ) {
    const attachments = alsoReadable.find((folder) => folder.endsWith('/home/attachments'));
    this.readable = [checkout, ...alsoReadable];
    this.home = attachments && posix.dirname(attachments);
  }

  resolve(path: string): string {
    return posix.resolve(this.checkout, path);
  }

  shown(path: string): string {
    const whole = this.resolve(path);
    return isWithin(this.checkout, whole) ? whole.slice(this.checkout.length + 1) || '.' : whole;
  }

  /** Git's own files do not count: its configuration names programs that even `git status` runs. */
  isEditable(path: string): boolean {
    const whole = this.resolve(path);
    return (
      !path.startsWith('~') && whole.startsWith(`${this.checkout}/`) && !/(^|\/)\.git(\/|$)/i.test(this.shown(whole))
    );
  }

  isReadable(path: string, from: string = this.checkout): boolean {
    const meanings = [posix.resolve(from, path)];
    if (path.startsWith('~')) {
      if (!this.home || !path.startsWith('~/')) return false;
      meanings.push(posix.join(this.home, path.slice(1)));
    }
    return meanings.every((meaning) => this.readable.some((folder) => isWithin(folder, meaning)));
  }

  /** Any argument may be a path, and so may the tail of an option: `--file=/a`, `-f/a`. */
  holds(args: Word[], from: string): boolean {
    return (
      this.isReadable(from) &&
      args.every(({ value, isGlob }) => {
        // In some shells `.*` matches `..`.
        if (isGlob && /(^|\/)\.\.?[*?[]/.test(value)) return false;
        if (value.startsWith('-') && /\.\.(\/|$)/.test(value)) return false;
        const meanings = [value, value.replace(/^[^=]*=/, ''), value.replace(/^-\w+/, '')];
        return meanings.every((path) => this.isReadable(path, from));
      })
    );
  }
}
