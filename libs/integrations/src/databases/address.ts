import { unescape } from 'node:querystring';
import { urlToHttpOptions } from 'node:url';
import { Refusal } from '#libs/foundation';

const SCHEMES: Record<string, Address['dialect']> = {
  postgres: 'postgres',
  postgresql: 'postgres',
  mysql: 'mysql',
  mariadb: 'mysql',
};
const PORTS = { postgres: 5432, mysql: 3306 };
/** PostgreSQL's names and MySQL's. */
const TLS_MODES: Record<string, Address['tls']> = {
  disable: 'disable',
  disabled: 'disable',
  require: 'require',
  required: 'require',
  'verify-full': 'verify-full',
  verify_identity: 'verify-full',
};

export interface Address {
  dialect: 'postgres' | 'mysql';
  host: string;
  port: number;
  database: string;
  /** `require` encrypts, and checks no certificate. */
  tls: 'disable' | 'require' | 'verify-full';
}

const invalid = (message: string): Refusal => new Refusal('invalid', 'invalid_input', `url: ${message}`);

export const isDatabaseUrl = (typed: string): boolean =>
  /^(jdbc:)?(postgres(ql)?|mysql|mariadb)(\+\w+)?:\/\//i.test(typed);

/** Reads a connection string as drivers and consoles print it. `url` is what is stored, without the login. */
export function readConnectionString(typed: string): { url: string; user?: string; password?: string } {
  const parsed = isDatabaseUrl(typed) && URL.parse(typed.replace(/^jdbc:/i, ''));
  if (!parsed || !parsed.hostname)
    throw invalid(
      'must look like postgres://HOST:5432/DATABASE or mysql://HOST:3306/DATABASE. A password with "#" or "/" goes into secret.',
    );
  const dialect = SCHEMES[parsed.protocol.replace(/(\+\w+)?:$/, '')] ?? 'postgres';
  const database = parsed.pathname.replace(/^\/|\/$/g, '');
  if (!database) throw invalid(`must end with a database's name, as in ${dialect}://${parsed.host}/shop`);
  const options = new Map(
    [...parsed.searchParams].map(([name, value]) => [name.toLowerCase().replace('-', ''), value]),
  );
  const mode = options.get('sslmode')?.toLowerCase() ?? 'verify-full';
  if (!Object.hasOwn(TLS_MODES, mode)) throw invalid('sslmode can be verify-full, require or disable');
  const query = TLS_MODES[mode] === 'verify-full' ? '' : `?sslmode=${TLS_MODES[mode]}`;
  const [user, password] = [
    unescape(parsed.username) || options.get('user'),
    unescape(parsed.password) || options.get('password'),
  ];
  return {
    url: `${dialect}://${parsed.hostname.toLowerCase()}:${parsed.port || PORTS[dialect]}/${database}${query}`,
    ...(user && { user }),
    ...(password && { password }),
  };
}

/** Of a stored URL. */
export function addressOf(url: string): Address {
  const parsed = new URL(url);
  const { protocol, port, pathname, searchParams } = parsed;
  return {
    dialect: protocol === 'mysql:' ? 'mysql' : 'postgres',
    // A certificate names an IPv6 address without its brackets.
    host: urlToHttpOptions(parsed).hostname ?? '',
    port: Number(port),
    database: unescape(pathname.slice(1)),
    tls: TLS_MODES[searchParams.get('sslmode') ?? ''] ?? 'verify-full',
  };
}
