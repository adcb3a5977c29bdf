import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fromRoot } from '#launcher/checkout.js';
import { succeeds } from '#launcher/programs.js';
import { folderOf, stateHome } from './saved.js';

/** A connector that the server has turned away exits with this, and is not started again. */
export const TURNED_AWAY = 3;

const PASSED_ON = /^(PATH|(https?|no)_proxy|NODE_EXTRA_CA_CERTS|DOCKER_HOST)$/i;

interface Service {
  file: string;
  text: string;
  start: string[][];
  stop: string[];
}

export function serviceFor(name: string, platform: string, env: NodeJS.ProcessEnv): Service {
  const command = [process.execPath, fromRoot('bin/workmate.js'), 'connect', '--name', name];
  const variables = Object.entries({ ...env, XDG_STATE_HOME: stateHome() }).filter(
    ([key]) => PASSED_ON.test(key) || key === 'XDG_STATE_HOME',
  );
  return platform === 'darwin' ? launchd(name, command, variables) : systemd(name, command, variables, env);
}

function systemd(name: string, command: string[], variables: string[][], env: NodeJS.ProcessEnv): Service {
  const unit = `workmate-${name}.service`;
  const quoted = (word: string): string => JSON.stringify(word.replaceAll('%', '%%'));
  const systemctl = (...args: string[]): string[] => ['systemctl', '--user', ...args];
  const text = `[Unit]
Description=Workmate connector ${name}

[Service]
ExecStart=${command.map((word) => quoted(word.split('$').join('$$'))).join(' ')}
${variables.map((pair) => `Environment=${quoted(pair.join('='))}`).join('\n')}
Restart=on-failure
RestartSec=30
RestartPreventExitStatus=${TURNED_AWAY}

[Install]
WantedBy=default.target
`;
  return {
    file: join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', unit),
    text,
    start: [systemctl('daemon-reload'), systemctl('enable', '--now', unit)],
    stop: systemctl('disable', '--now', unit),
  };
}

function launchd(name: string, command: string[], variables: string[][]): Service {
  const [label, domain] = [`workmate.${name}`, `gui/${process.getuid?.()}`];
  const file = join(homedir(), 'Library/LaunchAgents', `${label}.plist`);
  const tag = (kind: string, text = ''): string =>
    `<${kind}>${text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</${kind}>`;
  const log = tag('string', join(folderOf(name), 'log.txt'));
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
  <key>Label</key>${tag('string', label)}
  <key>ProgramArguments</key><array>${command.map((word) => tag('string', word)).join('')}</array>
  <key>EnvironmentVariables</key><dict>${variables.map(([key, value]) => tag('key', key) + tag('string', value)).join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>Crashed</key><true/></dict>
  <key>StandardOutPath</key>${log}
  <key>StandardErrorPath</key>${log}
</dict></plist>
`;
  return {
    file,
    text,
    start: [['launchctl', 'bootstrap', domain, file]],
    stop: ['launchctl', 'bootout', `${domain}/${label}`],
  };
}

export function installService(name: string): void {
  const { file, text, start } = serviceFor(name, process.platform, process.env);
  mkdirSync(dirname(file), { recursive: true });
  // A proxy's address can hold a password.
  writeFileSync(file, text, { mode: 0o600 });
  for (const [program = '', ...args] of start)
    if (!succeeds(program, args))
      throw new Error(
        `${file} is written, but "${program} ${args.join(' ')}" failed. "workmate connect --name ${name}" runs it without a service.`,
      );
  console.log(`It runs as a service now: ${file}`);
}

export function removeService(name: string): void {
  const {
    file,
    stop: [program = '', ...args],
  } = serviceFor(name, process.platform, process.env);
  if (!existsSync(file)) return;
  succeeds(program, args);
  rmSync(file);
}
