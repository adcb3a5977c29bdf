import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { ensureProgram } from '#launcher/programs.js';
import type { Client } from './client.js';

const CHROMIUM = { title: 'Chromium', command: 'chromium', minimum: '126', debian: 'chromium' };

/** Where people come in. */
export const FIRST_PAGES = ['/sign-in', '/', '/chat', '/setup/company', '/setup/chat', '/setup/channel'];

export function launchBrowser() {
  const executablePath = join(ensureProgram(CHROMIUM), 'chromium');
  return chromium.launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });
}

/** One person's tab. It finds things as they do: by role and by label. */
export class Visitor {
  /** Errors of scripts, and whatever the content security policy has blocked. */
  readonly faults: string[] = [];

  private constructor(
    readonly page: Page,
    readonly url: string,
  ) {
    page.on('pageerror', (error) => this.faults.push(error.message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && this.faults.push(message.text()));
    page.on(
      'dialog',
      (dialog) => void dialog.dismiss().then(() => this.faults.push(`A script ran: ${dialog.message()}`)),
    );
  }

  static async arrive(browser: Browser, url: string, options: BrowserContextOptions = {}) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      locale: 'en-US',
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(60_000);
    return new Visitor(await context.newPage(), url);
  }

  async signInAs(member: Client) {
    await this.page.goto((await member.post('/me/sign-in-links')).url);
    await this.page.locator('button[type=submit]').click();
    await this.page.waitForURL(/\/chat/);
    return this;
  }

  async open(path: string) {
    await this.page.goto(this.url + path);
    await this.settled();
  }

  async settled() {
    await this.page.locator('h1').first().waitFor({ state: 'attached' });
    await this.page.locator('output[aria-busy]').first().waitFor({ state: 'detached' });
  }

  /** The dialog on top, if one is open. */
  private async scope() {
    const dialog = this.page.getByRole('dialog').last();
    return (await dialog.count()) > 0 ? dialog : this.page;
  }

  async fill(fields: Record<string, string>) {
    for (const [label, value] of Object.entries(fields)) await this.field(label).fill(value);
  }

  field(label: string) {
    return this.page.getByLabel(label, { exact: true }).and(this.page.locator('input, textarea')).last();
  }

  async press(name: string) {
    await (await this.scope()).getByRole('button', { name, exact: true }).last().click();
  }

  follow(name: string | RegExp) {
    return this.page.getByRole('link', { name, exact: true }).last().click();
  }

  async choose(label: string, option: string) {
    await this.field(label).click();
    await this.page.getByRole('option', { name: option, exact: true }).click();
  }

  async act(of: string, action: string) {
    await this.press(`Actions for ${of}`);
    await this.page.getByRole('menuitem', { name: action, exact: true }).click();
  }

  see(text: string | RegExp) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** What a screen reader is told about a field that is wrong. */
  async complaintAt(label: string) {
    const field = this.field(label).and(this.page.locator('[aria-invalid=true]'));
    const ids = ((await field.getAttribute('aria-describedby')) ?? '').split(' ');
    return this.page.locator(`[id="${ids.find((id) => id.endsWith('error'))}"]`).innerText();
  }

  async write(text: string) {
    await this.page.getByRole('textbox', { name: /^Message / }).fill(text);
    await this.page.keyboard.press('Enter');
  }

  async download(button: string | RegExp) {
    const [download] = await Promise.all([
      this.page.waitForEvent('download'),
      this.page.getByRole('button', { name: button }).click(),
    ]);
    return {
      name: download.suggestedFilename(),
      bytes: Buffer.concat(await (await download.createReadStream()).toArray()),
    };
  }

  upload(name: string, content: string | Buffer) {
    return this.page
      .locator('input[type=file]')
      .setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });
  }

  /** All the script that a page loads, as compressed for a browser that takes only gzip. */
  async scriptBytesOf(path: string) {
    await this.open(path);
    await this.page.waitForLoadState('networkidle');
    const urls = await this.page.evaluate<string[]>(`performance.getEntriesByType('resource').map(({ name }) => name)`);
    const scripts = [...new Set(urls)].filter((url) => url.endsWith('.js'));
    const heads = await Promise.all(
      scripts.map((url) => fetch(url, { method: 'HEAD', headers: { 'accept-encoding': 'gzip' } })),
    );
    return heads.reduce((sum, { headers }) => sum + Number(headers.get('content-length') ?? NaN), 0);
  }

  /** What axe finds serious or critical, and a page that is wider than its screen. With SCREENSHOTS set to a folder, a named one is saved there. */
  async barriers(name?: string) {
    if (name && process.env.SCREENSHOTS)
      await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
    const { violations } = await new AxeBuilder({ page: this.page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .analyze();
    const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const overflows = await this.page.evaluate(
      'document.documentElement.scrollWidth > document.documentElement.clientWidth',
    );
    const where = this.page.url().replace(this.url, '');
    return [
      ...grave.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html }) => `${where} ${id}: ${html.slice(0, 200)}`)),
      ...(overflows ? [`${where} is too wide`] : []),
    ];
  }
}

/** A browser for the enclosing `describe`. A test fails if a script in it has, or if the policy had to block something. */
export function useBrowser(server: () => { url: string }) {
  let browser: Browser;
  const visitors: Visitor[] = [];
  beforeAll(async () => void (browser = await launchBrowser()), 600_000);
  afterEach(async () => {
    const gone = visitors.splice(0);
    await Promise.all(gone.map(({ page }) => page.context().close()));
    const faults = gone.flatMap((visitor) => visitor.faults);
    if (faults.length > 0) throw new Error(faults.join('\n'));
  });
  afterAll(() => browser.close());
  return async (options?: BrowserContextOptions) => {
    const visitor = await Visitor.arrive(browser, server().url, options);
    visitors.push(visitor);
    return visitor;
  };
}
