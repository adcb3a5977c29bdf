#!/usr/bin/env node
// Playwright's MCP server on stdio, with a Chromium that reaches the network only through the gateway.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const { origin, username, password } = new URL(process.env.HTTP_PROXY);
const folder = mkdtempSync(join(tmpdir(), 'browser-'));
const settings = {
  outputDir: folder,
  browser: {
    browserName: 'chromium',
    isolated: true,
    launchOptions: {
      executablePath: '/usr/bin/chromium',
      headless: true,
      // Its own sandbox needs namespaces, which the container does not give.
      chromiumSandbox: false,
      // As for other programs, only these are the sandbox's own, and not all of 127.0.0.0/8.
      proxy: { server: origin, username, password, bypass: '<-loopback>,localhost,127.0.0.1,[::1]' },
    },
  },
};
// In a file, as other conversations can read a command line.
const file = join(folder, 'settings.json');
writeFileSync(file, JSON.stringify(settings), { mode: 0o600 });
const server = '/opt/browser/node_modules/@playwright/mcp/cli.js';
process.exitCode = spawnSync(process.execPath, [server, '--config', file], { stdio: 'inherit' }).status ?? 1;
