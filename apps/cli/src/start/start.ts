import { ensureProgram, GIT } from '#launcher/programs.js';
import { openDataFolder } from './data-folder.js';
import { greet } from './first-run.js';
import { startPostgres } from './postgres.js';
import { runPreparation } from './run-preparation.js';
import { Service } from './service.js';
import { fetchToolbox } from './toolbox.js';

export interface StartOptions {
  data?: string;
  port?: number;
  host?: string;
  sandbox: string;
}

/** A terminal sends one Ctrl-C to every process in the foreground, and each launcher passes its own on. */
const ECHO_MS = 1000;

/** Both serve metrics on one machine, so the worker takes the port after the API's. The apps report one that is no port. */
function forWorker(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const port = Number(env.WORKMATE_METRICS_PORT);
  if (port === 65535) throw new Error('WORKMATE_METRICS_PORT must be below 65535, as the worker takes the next port.');
  return port > 0 ? { ...env, WORKMATE_METRICS_PORT: String(port + 1) } : env;
}

/** Supervises an installation on one machine. It loads none of the libraries itself, and so stays small. */
export async function start(options: StartOptions): Promise<void> {
  const stopping = new AbortController();
  const services: Service[] = [];
  let firstSignalAt = 0;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      firstSignalAt ||= Date.now();
      stopping.abort();
      if (Date.now() - firstSignalAt > ECHO_MS) for (const service of services) service.hurry();
    });
  }
  const stopped = new Promise<void>((resolve) => stopping.signal.addEventListener('abort', () => resolve()));

  try {
    ensureProgram(GIT);
    const data = await openDataFolder(options.data);
    if (data.secrets.nextMasterKey)
      throw new Error('A rotation of the master key was cut short. Run "workmate rotate-key" again to finish it.');
    const maintenanceUrl =
      process.env.DATABASE_URL?.trim() || (await startPostgres(data, (service) => services.push(service)));
    stopping.signal.throwIfAborted();

    // The apps never hold the login that owns the tables.
    const { DATABASE_URL: _owner, WORKMATE_NEW_MASTER_KEY: _next, ...inherited } = process.env;
    const settings = {
      ...inherited,
      ...data.settings,
      WORKMATE_SANDBOX: options.sandbox,
      WORKMATE_HOST: options.host,
      WORKMATE_PORT: options.port?.toString(),
    };
    const env: NodeJS.ProcessEnv = {
      ...settings,
      ...(await runPreparation({ ...settings, DATABASE_URL: maintenanceUrl }, stopping.signal)),
    };

    const [api, worker] = [Service.app('api', env, data.log), Service.app('worker', forWorker(env), data.log)];
    services.push(api, worker);
    const [url = ''] = await Promise.all([api.start(), worker.start()]);
    // If the API has to be started again, it must come back at the same address.
    env.WORKMATE_PORT = new URL(url).port;
    console.log(`Workmate is ready at ${url}`);
    if (data.logFile) console.log(`Its log is ${data.logFile}`);
    if (env.WORKMATE_TOOLBOX_FOLDER) fetchToolbox(env.WORKMATE_TOOLBOX_FOLDER, stopping.signal);

    greet({ url, token: data.settings.WORKMATE_OPERATOR_TOKEN }, data.operatorTokenSource).catch((error: Error) => {
      if (!stopping.signal.aborted) console.error(`workmate: ${error.message}`);
    });
    await stopped;
    console.log('Stopping. Running turns finish first; press Ctrl-C again to cut them off.');
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
  } finally {
    // The worker goes first, so that those who wait for its last turns still get their answers.
    for (const service of services.toReversed()) await service.stop();
  }
  process.exit(0);
}
