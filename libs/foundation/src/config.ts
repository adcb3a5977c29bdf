import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { CodedError } from './errors.js';
import { httpUrl, parseJson } from './values.js';

const count = (fallback: number): z.ZodType<number> => z.coerce.number().int().positive().default(fallback);
const seconds = (fallback: number): z.ZodType<number> =>
  z.coerce
    .number()
    .positive()
    .max(7 * 24 * 3600)
    .default(fallback)
    .transform((value) => Math.ceil(value * 1000));

const port = z.coerce.number().int().min(0).max(65535);
const json = <Value>(shape: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  z.string().transform(parseJson).pipe(shape).optional();

export const MasterKey = z.base64().length(44, 'must be 32 bytes in base64, as `openssl rand -base64 32` prints');

export const SandboxKind = z.enum(['docker', 'bubblewrap', 'kubernetes', 'none']);
export type SandboxKind = z.infer<typeof SandboxKind>;

const PodSettings = z.strictObject(
  {
    runtimeClassName: z.string().optional(),
    priorityClassName: z.string().optional(),
    imagePullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']).optional(),
    imagePullSecrets: z.array(z.object({ name: z.string() })).optional(),
    nodeSelector: z.record(z.string(), z.string()).optional(),
    tolerations: z.array(z.looseObject({})).optional(),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must be a JSON object' : undefined) },
);

const Environment = z
  .object({
    WORKMATE_DATA: z.string(),
    WORKMATE_APP_DATABASE_URL: z.url(),
    REDIS_URL: z.url({ protocol: /^rediss?$/ }).optional(),
    WORKMATE_MASTER_KEY: MasterKey,
    WORKMATE_OPERATOR_TOKEN: z.string(),
    WORKMATE_HOST: z.string().default('127.0.0.1'),
    WORKMATE_PORT: port.default(7420),
    WORKMATE_PROBE_PORT: port.optional(),
    WORKMATE_REPLICA_HOST: z.string().optional(),
    WORKMATE_PUBLIC_URL: httpUrl.optional(),
    WORKMATE_PRIVATE_HOSTS: z.string().default(''),
    WORKMATE_PROXY_URL: z.url({ protocol: /^https?$/, error: 'must look like http://HOST:3128' }).optional(),
    WORKMATE_TRUSTED_PROXIES: z.coerce.number().int().min(0).max(10).default(0),
    WORKMATE_SMTP_URL: z
      .url({ protocol: /^smtps?$/, error: 'must look like smtps://USER:PASSWORD@HOST:465' })
      .optional(),
    WORKMATE_MAIL_FROM: z.string().includes('@', { error: 'must hold an e-mail address' }).optional(),
    WORKMATE_LOG_LEVEL: z
      .string()
      .toLowerCase()
      .pipe(z.enum(['debug', 'info', 'warn', 'error']))
      .default('info'),
    WORKMATE_SANDBOX: SandboxKind,
    WORKMATE_SANDBOX_IMAGE: z.string().optional(),
    WORKMATE_SANDBOX_BASE_IMAGE: z.string().default('node:24-bookworm-slim'),
    WORKMATE_TOOLBOX: z.stringbool().default(true),
    WORKMATE_TOOLBOX_FOLDER: z.string().optional(),
    WORKMATE_SANDBOX_IDLE_SECONDS: seconds(600),
    WORKMATE_IDLE_SANDBOXES: count(16),
    WORKMATE_TURN_MEMORY_MB: count(1024),
    WORKMATE_SANDBOX_CPUS: z.coerce.number().min(0.1).default(Math.min(2, availableParallelism())),
    WORKMATE_IMAGE_RUNTIMES: z.string().optional(),
    WORKMATE_KUBERNETES_NAMESPACE: z.string().default('workmate-sandboxes'),
    WORKMATE_KUBERNETES_STORAGE_CLASS: z.string().optional(),
    WORKMATE_KUBERNETES_POD: json(PodSettings),
    WORKMATE_KUBERNETES_API_URL: httpUrl.optional(),
    WORKMATE_ACCEPT_UNENFORCED_NETWORK_POLICY: z.stringbool().default(false),
    WORKMATE_STORAGE_MB: count(10_240),
    WORKMATE_STORAGE_SECONDS: seconds(60),
    WORKMATE_DESK_DAYS: z.coerce.number().positive().max(3650).default(14),
    WORKMATE_WORKER_TURNS: count(32),
    WORKMATE_TENANT_TURNS: count(4),
    WORKMATE_TENANT_OPEN_TURNS: count(5000),
    WORKMATE_MEMBER_REQUESTS: count(12_000),
    WORKMATE_TURN_SECONDS: seconds(3600),
    WORKMATE_TURN_STEPS: count(200),
    WORKMATE_APPROVAL_SECONDS: seconds(900),
    WORKMATE_CONNECTOR_WAIT_SECONDS: seconds(1800),
    WORKMATE_AGENT_SILENCE_SECONDS: seconds(120),
    WORKMATE_MODEL_SILENCE_SECONDS: seconds(300),
    WORKMATE_LEASE_SECONDS: seconds(15),
  })
  .refine((env) => !env.WORKMATE_SMTP_URL || env.WORKMATE_MAIL_FROM, {
    path: ['WORKMATE_MAIL_FROM'],
    error: 'is needed with WORKMATE_SMTP_URL',
  })
  .transform((env) => ({
    dataFolder: env.WORKMATE_DATA,
    databaseUrl: env.WORKMATE_APP_DATABASE_URL,
    redisUrl: env.REDIS_URL,
    masterKey: Buffer.from(env.WORKMATE_MASTER_KEY, 'base64'),
    operatorToken: env.WORKMATE_OPERATOR_TOKEN,
    host: env.WORKMATE_HOST,
    port: env.WORKMATE_PORT,
    probePort: env.WORKMATE_PROBE_PORT,
    replicaHost: env.WORKMATE_REPLICA_HOST,
    publicUrl: env.WORKMATE_PUBLIC_URL,
    privateHosts: env.WORKMATE_PRIVATE_HOSTS.split(/[\s,;]+/).filter(Boolean),
    proxyUrl: env.WORKMATE_PROXY_URL,
    trustedProxies: env.WORKMATE_TRUSTED_PROXIES,
    mail: env.WORKMATE_SMTP_URL ? { url: env.WORKMATE_SMTP_URL, from: env.WORKMATE_MAIL_FROM } : undefined,
    logLevel: env.WORKMATE_LOG_LEVEL,
    sandbox: {
      kind: env.WORKMATE_SANDBOX,
      image: env.WORKMATE_SANDBOX_IMAGE,
      baseImage: env.WORKMATE_SANDBOX_BASE_IMAGE,
      hasToolbox: env.WORKMATE_TOOLBOX,
      toolboxFolder: env.WORKMATE_TOOLBOX ? env.WORKMATE_TOOLBOX_FOLDER : undefined,
      idleMs: env.WORKMATE_SANDBOX_IDLE_SECONDS,
      maxIdle: env.WORKMATE_IDLE_SANDBOXES,
      cpus: env.WORKMATE_SANDBOX_CPUS,
      turnMemoryMb: env.WORKMATE_TURN_MEMORY_MB,
      imageRuntimes: env.WORKMATE_IMAGE_RUNTIMES,
    },
    kubernetes: {
      namespace: env.WORKMATE_KUBERNETES_NAMESPACE,
      storageClass: env.WORKMATE_KUBERNETES_STORAGE_CLASS,
      pod: env.WORKMATE_KUBERNETES_POD ?? {},
      apiUrl: env.WORKMATE_KUBERNETES_API_URL,
      acceptsUnenforcedPolicy: env.WORKMATE_ACCEPT_UNENFORCED_NETWORK_POLICY,
    },
    storage: {
      limitMb: env.WORKMATE_STORAGE_MB,
      measureEveryMs: env.WORKMATE_STORAGE_SECONDS,
      keepDesksMs: env.WORKMATE_DESK_DAYS * 24 * 3600_000,
    },
    memberRequests: env.WORKMATE_MEMBER_REQUESTS,
    turns: {
      perWorker: env.WORKMATE_WORKER_TURNS,
      perTenant: env.WORKMATE_TENANT_TURNS,
      openPerTenant: env.WORKMATE_TENANT_OPEN_TURNS,
      timeLimitMs: env.WORKMATE_TURN_SECONDS,
      stepLimit: env.WORKMATE_TURN_STEPS,
      approvalMs: env.WORKMATE_APPROVAL_SECONDS,
      connectorWaitMs: env.WORKMATE_CONNECTOR_WAIT_SECONDS,
      agentSilenceMs: env.WORKMATE_AGENT_SILENCE_SECONDS,
      leaseMs: env.WORKMATE_LEASE_SECONDS,
    },
    modelSilenceMs: env.WORKMATE_MODEL_SILENCE_SECONDS,
  }));

export type Config = z.output<typeof Environment>;

/** The injection token of {@link Config}. */
export const CONFIG = Symbol('Config');

export function readConfig(env: NodeJS.ProcessEnv): Config {
  const filled = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()] as const] : []));
  const parsed = Environment.safeParse(Object.fromEntries(filled));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  throw new CodedError('invalid_settings', `These settings are wrong:\n  ${problems.join('\n  ')}`);
}
