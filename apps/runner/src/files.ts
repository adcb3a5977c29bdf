import type { Readable, Writable } from 'node:stream';
import { type Args, ATTACHMENTS_FOLDER, type Result, ROUTES } from '#libs/runner-protocol';
import type { Processes } from './processes.js';

const ENTER = `set -e
  chmod u+rwx "$HOME"; cd "$HOME"
  [ -d ${ATTACHMENTS_FOLDER} ] && [ ! -L ${ATTACHMENTS_FOLDER} ] || { rm -f ${ATTACHMENTS_FOLDER}; mkdir ${ATTACHMENTS_FOLDER}; }
  chmod -R u+rwX ${ATTACHMENTS_FOLDER}; cd ${ATTACHMENTS_FOLDER}`;

const STOCK = `${ENTER}
  wanted=' '; index=0
  for path; do wanted="$wanted\${path%%/*} "; [ -f "$path" ] || echo $index; index=$((index + 1)); done
  for folder in *; do case $wanted in *" $folder "*) ;; *) rm -rf "./$folder" ;; esac; done`;

// A link that drops looks like the end of the file, so its size is checked before it gets its name.
const ATTACH = `${ENTER}
  folder=\${1%%/*}; rm -rf "$folder" "$folder.part"; cat >"$folder.part"
  [ $(wc -c <"$folder.part") -eq "$2" ]; mkdir "$folder"; mv "$folder.part" "$1"`;

// On macOS, realpath has no -m.
const READ = `cd "$DESK_WORK"; desk=$(realpath "$DESK"); work=$(pwd -P)
  file=$(realpath -m -- "$1" 2>/dev/null || realpath -- "$1" 2>/dev/null) || { echo nothing; exit; }
  case $file in "$work"/* | "$desk"/home/${ATTACHMENTS_FOLDER}/* | "$desk"/home/tmp/*) ;; *) echo elsewhere; exit ;; esac
  [ -f "$file" ] && [ -r "$file" ] || { echo nothing; exit; }
  [ $(wc -c <"$file") -le "$2" ] || { echo too_large; exit; }
  head -c "$2" "$file" >&3 && echo file`;

/** Files that pass between a room and the agent. The attachments here are a cache, outside the checkout. */
export class Files {
  private isKnownEmpty = false;

  constructor(private readonly processes: Processes) {}

  async stock(paths: string[]): Promise<Result<'stock'>> {
    if (paths.length === 0 && this.isKnownEmpty) return { missing: [] };
    const missing = await this.processes.run(STOCK, paths);
    this.isKnownEmpty = paths.length === 0;
    return { missing: missing.split('\n').filter(Boolean).map(Number) };
  }

  async attach({ path, size }: Args<'attach'>, bytes: Readable): Promise<Result<'attach'>> {
    this.isKnownEmpty = false;
    await this.processes.run(ATTACH, [path, String(size)], { input: bytes });
    return {};
  }

  async read({ path, maxBytes }: Args<'read'>, bytes: Writable): Promise<Result<'read'>> {
    const found = await this.processes.run(READ, [path, String(maxBytes)], { output: bytes });
    return ROUTES.read.result.parse({ found: found.trim() });
  }
}
