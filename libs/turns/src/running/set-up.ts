import { Injectable, Logger } from '@nestjs/common';
import { inSpan } from '#libs/foundation';
import { proxyEnvironment } from '#libs/runner-protocol';
import { inert, section } from '#libs/sessions';
import { Storage } from '#libs/storage';
import { TenantDb } from '#libs/tenancy';
import { LARGEST_SET_UP_BYTES, type SetUpCache, setUpKey, Workspaces } from '#libs/workspaces';
import type { Workplace } from './workplace.js';

const COMMAND_SECONDS = 600;
const CHORE_SECONDS = 300;
/** In the repository, so that it goes when the checkout is made anew. */
const MARK = '.git/workmate-set-up';

// What the command leaves behind is no work of the turn's.
const RUN = `timeout --kill-after=5 ${COMMAND_SECONDS} sh -c "$2"; status=$?
  git ls-files --others --directory --exclude-standard | sed 's|^|/|' >>.git/info/exclude
  git checkout -q -- .; printf %s "$1" >${MARK}; exit $status`;

const PACK = `{ git ls-files -z --others --ignored --directory --exclude-standard | sed -z 's|^|checkout/|'
    printf 'checkout/.git/info/exclude\\0'; [ ! -d "$HOME/.local" ] || printf 'home/.local\\0'
  } | tar -C "$DESK" --null -T - -I 'gzip -1' -cf "$1"`;

const UNPACK = `tar -C "$DESK" -xzf "$2" && printf %s "$1" >${MARK}; status=$?; rm -f "$2"; exit $status`;

/** Runs a workspace's set-up command at a desk that has not had it, or gives the desk what it made elsewhere. */
@Injectable()
export class SetUps {
  private readonly logger = new Logger(SetUps.name);

  constructor(
    private readonly db: TenantDb,
    private readonly workspaces: Workspaces,
    private readonly storage: Storage,
  ) {}

  /** For a checkout that has no changes yet. Resolves with what the agent has to be told. */
  async ensure(place: Workplace): Promise<string[]> {
    const { claim, runtime } = place;
    const command = claim.workspace.setUp;
    if (!command || runtime.machine || runtime.address || claim.bot.settings.tier === 'read-only') return [];
    return inSpan('set up', {}, () => this.setUp(place, command));
  }

  private async setUp(place: Workplace, command: string): Promise<string[]> {
    const { claim, desk, gateway, baseCommit, startCommit } = place;
    const { tenant, bot, turn, repository, mask } = claim;
    const { signal } = place.watchdog;
    const key = await setUpKey(
      startCommit === baseCommit ? repository.workspace : repository,
      startCommit,
      command,
      tenant.sandboxImage,
    );
    const mark = await desk.read(MARK, key.length, signal);
    if (mark.toString() === key) return [];

    const cache = this.workspaces.setUpCache(tenant.id, bot.workspaceId);
    const cached = mark === 'nothing' && (await cache.open(key));
    if (cached) {
      const archive = await desk.put('set-up.tar.gz', cached.size, cached.bytes, signal);
      if ((await desk.run({ script: UNPACK, args: [key, archive], seconds: CHORE_SECONDS }, signal)).code === 0)
        return [];
    }
    const env = proxyEnvironment(desk.found.gatewayPort, gateway.token);
    const { code, stderr } = await desk.run(
      { script: RUN, args: [key, command], env, seconds: COMMAND_SECONDS + CHORE_SECONDS },
      signal,
    );
    if (code !== 0) {
      const how = code === 124 ? `was stopped after ${COMMAND_SECONDS / 60} minutes` : 'failed';
      const note = `The workspace's set-up command ${how}, and is not tried again here. Say so if it matters.\n$ ${command}\n${stderr}`;
      return [section('note', inert(mask.text(note)))];
    }
    // Other conversations get only what was made of `main`, at a desk where no agent has ever sat.
    if (turn.fence === 1 && startCommit === baseCommit)
      await this.keep(place, cache, key).catch((err: unknown) => {
        signal.throwIfAborted();
        this.logger.warn({ err, turnId: turn.id }, "a set-up command's result was not cached");
      });
    return [];
  }

  private async keep({ claim, desk, watchdog: { signal } }: Workplace, cache: SetUpCache, key: string): Promise<void> {
    const archive = `${desk.found.folder}/home/tmp/set-up.tar.gz`;
    try {
      const { code } = await desk.run({ script: PACK, args: [archive], seconds: CHORE_SECONDS }, signal);
      if (code !== 0) throw new Error('It could not be packed.');
      const { output, result } = desk.open(archive, LARGEST_SET_UP_BYTES, signal);
      await cache.store(key, output, async (size) => {
        if ((await result).found !== 'file') throw new Error('It is too large.');
        await this.db.run(claim.tenant.id, (tx) => this.storage.take(tx, 'repositories', size));
      });
    } finally {
      await desk.run({ script: 'rm -f "$1"', args: [archive], seconds: CHORE_SECONDS }, signal);
    }
  }
}
