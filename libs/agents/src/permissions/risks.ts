import { posix } from 'node:path';
import type { Word } from './shell.js';

/** Matches any one of the names, which are patterns set apart by white space. */
export const oneOf = (names: string): RegExp => new RegExp(`^(${names.trim().split(/\s+/).join('|')})$`);

export const SHELLS = oneOf('(ba|da|a|z|k|c|tc|fi)?sh pwsh');
export const INTERPRETERS = oneOf('(python|pypy|ruby|perl|php|lua)[\\d.]* node(js)? tsx ts-node Rscript');

/** These take code or a command as an ordinary argument, or change what the commands after them mean. */
export const LAUNCHERS = oneOf(`
  env xargs parallel sudo doas su runuser eval exec command builtin source \\. time timeout nice ionice nohup setsid
  stdbuf watch flock chroot unshare nsenter taskset strace ltrace gdb script busybox ssh scp rsync npx pnpx bunx uvx
  [gmn]?awk g?sed ed ex n?vim? emacs less more man tar zip sqlite3 psql mysql
  cd pushd popd alias trap set shopt export declare typeset local readonly unset let read mapfile readarray hash enable
`);

// No file's name, taken as an option, makes these run or write anything.
const TAKES_ANY_NAME = oneOf('ls cat head tail wc [ef]?grep echo diff cut stat');

type Risk = (args: string[]) => boolean;

/** Long options also count when abbreviated, and short ones anywhere in a cluster. */
function options(long: string, short: string = ''): Risk {
  const names = long.split(/\s+/);
  return (args) =>
    args.some((arg) => {
      const [, name, cluster = ''] = /^--([^=]+)|^-(\w+)/.exec(arg) ?? [];
      return name ? names.some((full) => full.startsWith(name)) : short.split('').some((one) => cluster.includes(one));
    });
}

function words(names: string): Risk {
  const pattern = oneOf(names);
  return (args) => args.some((arg) => pattern.test(arg));
}

function subcommands(names: string): Risk {
  const isNamed = words(names);
  return (args) => isNamed(args.slice(0, 1));
}

const writesSecondOperand: Risk = (args) =>
  args.includes('--') || args.filter((arg) => arg === '-' || !arg.startsWith('-')).length > 1;

// Before the script, nearly any option can carry code.
const takesInlineCode: Risk = (args) => {
  const script = args.findIndex((arg) => !arg.startsWith('-'));
  const leading = script < 0 ? args : args.slice(0, script);
  if (leading.join() === '-m') return !/^(pytest|unittest)$/.test(args[script] ?? '');
  return leading.some((option) => option !== '--version' && option !== '--test');
};

const RISKS: [program: RegExp, ...risks: Risk[]][] = [
  [LAUNCHERS, () => true],
  [SHELLS, takesInlineCode, subcommands('\\+.*')],
  [INTERPRETERS, takesInlineCode],
  [oneOf('find'), words('-exec(dir)? -ok(dir)? -delete -fprint.* -fls -files0-from')],
  [oneOf('fd fdfind'), options('exec exec-batch', 'xX')],
  [oneOf('rg'), options('pre hostname-bin search-zip', 'z')],
  [oneOf('sort'), options('output compress-program temporary-directory files0-from', 'oT')],
  [oneOf('wc du'), options('files0-from')],
  [oneOf('uniq xxd'), writesSecondOperand],
  [oneOf('tree'), options('output', 'oR')],
  [oneOf('file'), options('compile files-from uncompress', 'CfzZ')],
  [oneOf('date'), options('set', 's')],
  [oneOf('yq'), options('inplace in-place split-exp', 'is')],
  [oneOf('curl'), options('output output-dir remote-name-all dump-header cookie-jar config trace-ascii', 'oODcK')],
  // The shell evaluates the subscript in a variable's name.
  [oneOf('printf test \\['), words('-v.*')],
  [
    oneOf('git'),
    subcommands('-(?!-version$).* config rebase bisect submodule clone (diff|merge)tool filter-branch archive'),
    subcommands('format-patch bundle help hook'),
    options('output ext-diff textconv exec upload-pack receive-pack open-files-in-pager show-signature help', 'O'),
  ],
  [
    oneOf('npm pnpm yarn bun deno'),
    subcommands('-(?!-version$).* exec? x dlx eval node explore config set'),
    options('script-shell node-options userconfig globalconfig call eval'),
  ],
  [oneOf('g?make'), options('eval file makefile', 'Ef'), words('[^-][^=]*=[^]* =[^]*')],
  [oneOf('go'), words('--?(exec|toolexec|vettool|ldflags|o)(=[^]*)?')],
  [oneOf('cargo'), options('config', 'Z')],
];

/** Whether the command, as written or once its globs are expanded, may run another program or write a file on the side. */
export function isRisky([name, ...args]: Word[]): boolean {
  if (!name || name.isGlob) return true;
  const program = posix.basename(name.value);
  // A glob can match a file that is named like an option, or give `uniq` a file to overwrite.
  const globs = TAKES_ANY_NAME.test(program) ? [] : args.filter(({ isGlob }) => isGlob);
  if (globs.some(({ value }) => /^[-*?[]/.test(value) || /^(uniq|xxd|g?make)$/.test(program))) return true;
  const values = args.map(({ value }) => value);
  return RISKS.some(([pattern, ...risks]) => pattern.test(program) && risks.some((risk) => risk(values)));
}
