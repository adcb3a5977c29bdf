import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import type { BackupOptions } from './backup/backup.js';
import type { RestoreOptions } from './backup/restore.js';
import type { ConnectOptions } from './connect/options.js';
import type { DoctorOptions } from './doctor/doctor.js';
import type { StartOptions } from './start/start.js';

function port(value: string): number {
  if (!/^\d{1,5}$/.test(value.trim()) || Number(value) > 65535)
    throw new InvalidArgumentError('It must be a number from 0 to 65535.');
  return Number(value);
}

const SANDBOXES = ['auto', 'docker', 'bubblewrap', 'kubernetes', 'none'];

function sandbox(value: string): string {
  const name = value.trim().toLowerCase() || 'auto';
  if (!SANDBOXES.includes(name)) throw new InvalidArgumentError(`This version has ${SANDBOXES.join(', ')}.`);
  return name;
}

function count(value: string): number {
  if (!/^0*[1-9]\d{0,5}$/.test(value.trim())) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(value);
}

function dataOption(): Option {
  return new Option('--data <dir>', 'the folder for everything that is stored').env('WORKMATE_DATA');
}

const program = new Command('workmate')
  .description("AI colleagues for a company's chat")
  .showHelpAfterError('(--help shows how to use it)');

program
  .command('start')
  .description('start the database, the API and a worker')
  .addOption(dataOption())
  .addOption(
    new Option('--port <n>', 'the port of the API, 7420 by default; 0 takes a free one')
      .env('WORKMATE_PORT')
      .argParser(port),
  )
  .addOption(new Option('--host <address>', 'the address to listen on, 127.0.0.1 by default').env('WORKMATE_HOST'))
  .addOption(
    new Option('--sandbox <kind>', `where agents run: ${SANDBOXES.join(', ')}`)
      .env('WORKMATE_SANDBOX')
      .default('auto')
      .argParser(sandbox),
  )
  .action(async (options: StartOptions) => {
    await (await import('./start/start.js')).start(options);
  });

program
  .command('operator-link')
  .description("in the API's container: print a link that makes one operator")
  .action(async () => {
    await (await import('./replicas/operator-link.js')).printOperatorLink();
  });

program
  .command('serve')
  .description('run one replica alone, as in a container; its settings are variables')
  .addArgument(new Argument('<app>').choices(['api', 'worker']))
  .action(async (app: 'api' | 'worker') => {
    await (await import('./replicas/serve.js')).serve(app);
  });

program
  .command('migrate')
  .description('bring the database of DATABASE_URL up to date, for "serve"')
  .option('--wait <seconds>', 'how long to wait for the database to answer', '0')
  .action(async (options: object) => {
    await (await import('./replicas/migrate.js')).migrateDatabase(options);
  });

program
  .command('chat')
  .description('talk to a bot; with no message, go on until Ctrl-D')
  .argument('<bot>', "the bot's slug")
  .argument('[message...]', 'one message; it can also be piped in')
  .option('--room <key>', 'a conversation of its own under this name', 'terminal')
  .action(async (bot: string, words: string[], { room }: { room: string }) => {
    if (!(await (await import('./chat/chat.js')).chat(bot, room, words.join(' ')))) process.exitCode = 1;
  });

program
  .command('connect')
  .description('let a bot work through an agent on this machine; with no arguments, go on as was set up before')
  .argument('[url]', "Workmate's address")
  .argument('[code]', 'from "Add my agent" in the console')
  .option('--agent <name>', 'which of the installed agents, if there are several')
  .option('--command <line>', 'any other agent that speaks ACP, as in "gemini --acp"')
  .option('--asks-first', 'with --command: it asks before it acts, and so can keep to any tier')
  .option('--tier <name>', 'the most that it may do unasked: read-only, manual, allowlist (the default) or auto')
  .option('--folder <dir>', "work in this folder, in place of a checkout of the bot's workspace")
  .option('--login <whose>', "own (the default), or gateway for the bot's model at the company's cost")
  .option('--sandbox <kind>', 'docker runs it in a container that sees only its folder')
  .option('--image <name>', 'for that container: Linux with Node 24, git and the agent')
  .option('--service', 'keep it running as a service of your user (systemd, launchd)')
  .option('--name <name>', 'with no arguments: which connection, if there are several')
  .option('--forget', 'remove the connection from this machine, with its service and its checkouts')
  .action(async (url: string | undefined, code: string | undefined, options: ConnectOptions) => {
    await (await import('./connect/connect.js')).connect(url, code, options);
  });

const runtimes = program.command('runtimes').description('on the server: the agents that bots can have');

runtimes
  .command('list', { isDefault: true })
  .description('show which are installed')
  .addOption(dataOption())
  .action(async (options: { data?: string }) => {
    (await import('./runtimes/commands.js')).listRuntimes(options);
  });

runtimes
  .command('install')
  .description('fetch one from npm, at the version that this Workmate was tested with')
  .argument('<name>')
  .addOption(dataOption())
  .option('--into <dir>', 'a folder for "npm run images -- --runtimes", in place of the data folder')
  .action(async (name: string, options: { data?: string; into?: string }) => {
    (await import('./runtimes/commands.js')).installRuntime(name, options);
  });

program
  .command('check')
  .description("run a bot's checks with a live model; it exits with 1 if one fails")
  .argument('<bot>', "the bot's slug")
  .option('--revision <n>', 'under this revision, in place of the current one', count)
  .action(async (bot: string, options: { revision?: number }) => {
    if (!(await (await import('./check.js')).check(bot, options))) process.exitCode = 1;
  });

program
  .command('login')
  .description('sign in, and remember that')
  .argument('<link>', "Workmate's address, an invitation, or the link that /login gives in a chat")
  .option('--name <name>', 'what bots should call you')
  .action(async (link: string, { name }: { name?: string }) => {
    await (await import('./login.js')).login(link, name);
  });

program
  .command('reset-password')
  .description('on the server: print a link that sets a new password, for when no mail is set up')
  .argument('<email>', 'the address that the person signs in with')
  .addOption(dataOption())
  .addOption(
    new Option('--url <address>', "Workmate's address").env('WORKMATE_PUBLIC_URL').default('http://127.0.0.1:7420'),
  )
  .action(async (email: string, options: { data?: string; url: string }) => {
    (await import('./reset-password.js')).printResetLink(email, options);
  });

program
  .command('rotate-key')
  .description('on the server, with Workmate stopped: replace the master key')
  .addOption(dataOption())
  .action(async (options: { data?: string }) => {
    await (await import('./rotate-key.js')).rotateKey(options);
  });

program
  .command('backup')
  .description('on the server, running or not: save the database and the repositories of all companies')
  .argument('<file>', 'where to save it; in a folder it gets a dated name, and - is standard output')
  .addOption(dataOption())
  .option('--keep <n>', 'in a folder, remove all but the newest n backups afterwards', count)
  .option('--include-key', 'put the master key into the file, so that whoever has the file has every secret')
  .action(async (file: string, options: BackupOptions) => {
    await (await import('./backup/backup.js')).backup(file, options);
  });

program
  .command('restore')
  .description('on the server, with Workmate stopped: fill an empty installation from a backup')
  .argument('<file>', 'the backup; of a folder its newest, and - is standard input')
  .addOption(dataOption())
  .option('--key-file <file>', 'your copy of secrets.json, or a file with the master key alone')
  .option('--catch-up', 'answer what was asked in the chats since; for a move, where Workmate has not run meanwhile')
  .action(async (file: string, options: RestoreOptions) => {
    await (await import('./backup/restore.js')).restore(file, options);
  });

program
  .command('doctor')
  .description('on the server: check the installation and say what to do; exits with 1 on a failure')
  .addOption(dataOption())
  .addOption(new Option('--sandbox <kind>', 'as given to "start"').env('WORKMATE_SANDBOX').argParser(sandbox))
  .option('--skip <checks>', 'checks to leave out, with commas between them')
  .option('--json', 'print the findings as JSON')
  .action(async (options: DoctorOptions) => {
    if (!(await (await import('./doctor/doctor.js')).doctor(options))) process.exitCode = 1;
  });

const audit = program.command('audit').description("your company's audit trail");

audit
  .command('verify')
  .description('check that no entry was changed or removed; exits with 1 if one was')
  .argument('[file]', "an export as JSON Lines, or - for standard input; without it, the server's trail")
  .option(
    '--head <position:hash>',
    'a head from an earlier check, which the chain has to hold; can be repeated',
    (head: string, others: string[] | undefined) => [...(others ?? []), head],
  )
  .option('--json', 'print the result as JSON')
  .action(async (file: string | undefined, options: { head?: string[]; json?: boolean }) => {
    if (!(await (await import('./audit.js')).verifyTrail(file, options))) process.exitCode = 1;
  });

audit
  .command('export')
  .description('save it as a file')
  .argument('[file]', 'where to save it; - is standard output', '-')
  .option('--format <name>', "jsonl, which can be verified, or csv; by default it goes by the file's name")
  .action(async (file: string, options: { format?: string }) => {
    await (await import('./audit.js')).exportTrail(file, options);
  });

program
  .command('export')
  .description('as an owner: save all that your company has as a ZIP file')
  .argument('<file>', 'where to save it; - is standard output')
  .option('--yes', 'do not ask first')
  .action(async (file: string, options: { yes?: boolean }) => {
    await (await import('./export.js')).exportCompany(file, options);
  });

program
  .command('eval')
  .description('score a model as a utility model: on the review of memory, and as the judge of long sessions')
  .argument('<model>', "the model's id at its provider")
  .requiredOption('--base-url <url>', "the provider's address, ending with the version, as in https://…/v1")
  .option('--api <name>', 'openai-chat, openai-responses or anthropic', 'openai-chat')
  .option('--key-variable <name>', 'the variable that holds the API key', 'WORKMATE_EVAL_KEY')
  .option('--only <part>', 'review or judge')
  .option('--concurrency <n>', 'how many calls to make at once', '4')
  .option('--json', 'print every case as JSON')
  .action(async (model: string, options: object) => {
    // Loaded only here, as it brings in much of the server.
    await (await import('./eval/eval.js')).evaluate({ ...options, model });
  });

for (const [name, value] of Object.entries(process.env))
  if (name.startsWith('WORKMATE_') && !value?.trim()) delete process.env[name];
await program.parseAsync();
