import { randomUUID } from 'node:crypto';
import { IdentityProvider } from '../stand-ins/identity-provider.js';
import { Mailbox } from '../stand-ins/mailbox.js';
import { say, shell } from '../stand-ins/model/scripted-model.js';
import { Client } from '../support/client.js';
import type { Company } from '../support/company.js';
import { codeIn, CookieJar } from '../support/cookie-jar.js';
import { lines, notingFacts, untilTidy } from '../support/memory.js';
import { Office } from '../support/office.js';
import { gate, until } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const [password, OTHER_PASSWORD] = ['correct horse battery', 'another long password'];

let mailbox: Mailbox;
beforeAll(async () => void (mailbox = await Mailbox.start()));
const world = useWorld('bubblewrap', () => mailbox.env);
afterAll(() => mailbox.stop());

const browser = () => new CookieJar(world.installation);
const address = (domain = 'firm.example') => `${randomUUID().slice(0, 8)}@${domain}`;
const signIn = (email: string, given = password) => browser().enter('password', { email, password: given });

/** The status, and a problem's code after it. */
async function answer(client: Client, method: string, path: string, body?: unknown) {
  const { status, body: problem } = await client.request(method, path, body);
  return status < 400 ? `${status}` : `${status} ${problem.code}`;
}
const me = (client: Client) => answer(client, 'GET', '/me');
const trying = (way: string, body: object) => answer(browser(), 'POST', `/session/${way}`, body);

/** A browser that has accepted an invitation. */
async function join(by: Client, { email = address(), role = 'member', chosen = password } = {}) {
  const { id, inviteUrl } = await by.post('/members', { email, role });
  const jar = await browser().enter('invitation', { code: codeIn(inviteUrl), name: 'Sam', password: chosen });
  return Object.assign(jar, { id: id as string, email });
}

async function tokenOf(client: Client) {
  return new Client(world.installation, (await client.post('/tokens', { name: 'Script' })).token);
}

const openOffice = (company: Company, bot: object = {}) =>
  Office.open(world.platforms.slack, world.model, company, 'webhook', { bot });

// For the tests that change nothing about a company as a whole.
let company: Company;
let owner: Awaited<ReturnType<typeof join>>;
let office: Office;
beforeAll(async () => {
  company = await world.company();
  world.model.jobsFor(company.key, { review: notingFacts });
  owner = await join(company, { role: 'owner' });
  office = await openOffice(company, { utilityModel: 'main/m2' });
});

/** A new colleague's direct chat with the bot. */
function directChat(where = office) {
  const [person, chat] = [where.platform.person('小陈'), where.platform.direct(where.app)];
  const command = (text: string) => where.command(person, text, { chat });
  return {
    person,
    chat,
    command,
    ask: (text: string) => where.ask(person, { chat, text, mention: [] }),
    signIn: async () => browser().enter('link', { code: codeIn(await command('!login')) }),
    linkCode: async () => /\w{5}-\w{5}/.exec(await command('!link'))?.[0] ?? '',
  };
}

describe('operators', () => {
  const founder = { email: 'ops@host.example', name: 'Opal', password };
  const newOperator = async (email = address()) => {
    const { url } = await world.installation.operator.post('/operator/links');
    return browser().enter('first-start', { ...founder, email, code: codeIn(url) });
  };

  it('begin with the link of the first start, which works once and can found a company too', async () => {
    const code = await until('the link', () => /\/start#(\S+)/.exec(world.installation.output)?.[1]);
    expect(await browser().get('/session')).toMatchObject({ hasOperator: false, operator: null, sendsMail: true });
    expect(await trying('first-start', { ...founder, code, password: 'short' })).toBe('400 invalid_input');

    const opal = await browser().enter('first-start', { ...founder, code, company: 'Café Müller & Co.' });
    expect(await opal.get('/session')).toMatchObject({
      hasOperator: true,
      operator: { email: founder.email },
      companies: [{ slug: 'cafe-muller-co', name: 'Café Müller & Co.' }],
    });
    expect(await opal.get('/me')).toMatchObject({ role: 'owner', status: 'active', hasPassword: true });
    expect(await trying('first-start', { ...founder, email: address(), code })).toBe('404 link_not_found');
    expect(await browser().post('/session/password', { email: ' OPS@host.example ', password })).toEqual({
      companyIds: [opal.realm],
      isOperator: true,
    });
  });

  it("reach no company's content, nor members theirs, and are out once removed", async () => {
    const operator = await newOperator();
    const session = await operator.get('/session');
    expect(session.companies).toEqual([]);
    const [held] = operator.cookies.values();
    const renamed = operator.copy().in(company.id);
    renamed.cookies.set('renamed', { ...held, name: `workmate-${company.id}` });
    for (const path of ['/me', '/bots', '/conversations', '/audit-trail']) {
      for (const jar of [operator, operator.in(company.id), renamed])
        expect(await answer(jar, 'GET', path)).toBe('401 signed_out');
      expect(await answer(world.installation.operator, 'GET', path)).toBe('401 invalid_token');
    }
    expect(await answer(owner.in('operator'), 'GET', '/operator/tenants')).toBe('401 signed_out');

    await world.installation.operator.ok('DELETE', `/operator/operators/${session.operator.id}`);
    expect(await answer(operator, 'GET', '/operator/tenants')).toBe('401 signed_out');
  });

  it('create and list companies, and keep no way in once the owner has come', async () => {
    const [operator, ownerEmail] = [await newOperator(), address()];
    const made = await operator.post('/operator/tenants', { slug: 'acme', name: 'Acme', ownerEmail });
    expect((await operator.get('/operator/tenants')).items).toContainEqual({
      id: made.id,
      slug: 'acme',
      name: 'Acme',
      concurrentTurns: null,
      sandboxImage: null,
      suspended: false,
    });
    const setUp = new Client(world.installation, made.ownerToken);
    const early = await browser().enter('link', { code: codeIn((await setUp.post('/me/sign-in-links')).url) });
    await early.ok('PUT', '/session/password', { password: OTHER_PASSWORD });
    const again = await operator.post(`/operator/tenants/${made.id}/invitation`);
    expect(mailbox.to(ownerEmail).map(({ text }) => codeIn(text))).toEqual(
      [made, again].map(({ inviteUrl }) => codeIn(inviteUrl)),
    );

    await browser().enter('invitation', { code: codeIn(again.inviteUrl), name: 'Olive', password });
    expect([await me(setUp), await me(early)]).toEqual(['401 invalid_token', '401 signed_out']);
    expect(await trying('password', { email: ownerEmail, password: OTHER_PASSWORD })).toBe('401 wrong_password');
    expect(await answer(operator, 'POST', `/operator/tenants/${made.id}/invitation`)).toBe('409 already_joined');
  });

  it('change their password', async () => {
    const email = address();
    const [operator, other] = [await newOperator(email), await signIn(email)];
    await operator.ok('PUT', '/session/password', { current: password, password: OTHER_PASSWORD });
    expect(await answer(operator, 'GET', '/operator/tenants')).toBe('200');
    expect(await answer(other, 'GET', '/operator/tenants')).toBe('401 signed_out');
    expect((await signIn(email, OTHER_PASSWORD)).realm).toBe('operator');
  });

  it('open and close sign-up', async () => {
    const form = () => ({ company: '示例公司', name: '小林', email: address(), password });
    const allow = (allowsSignUp: boolean) => world.installation.operator.patch('/operator/settings', { allowsSignUp });
    expect(await trying('sign-up', form())).toBe('403 sign_up_closed');
    await allow(true);
    const [first, second] = [await browser().enter('sign-up', form()), await browser().enter('sign-up', form())];
    expect(await first.get('/session')).toMatchObject({ operator: null, companies: [{ slug: 'company' }] });
    expect((await second.get('/members')).items).toMatchObject([{ name: '小林', role: 'owner' }]);
    await allow(false);
    expect(await trying('sign-up', form())).toBe('403 sign_up_closed');
  });

  it('suspend a company, which stops its tokens, sign-ins and bots until it is resumed', async () => {
    const firm = await world.company();
    const [sam, theirs] = [await join(firm), await openOffice(firm)];
    const link = codeIn((await sam.post('/me/sign-in-links')).url);
    const suspend = (suspended: boolean) =>
      world.installation.operator.patch(`/operator/tenants/${firm.id}`, { suspended });
    await suspend(true);
    for (const client of [firm, sam, await signIn(sam.email)]) expect(await me(client)).toBe('403 tenant_suspended');
    expect(await trying('link', { code: link })).toBe('403 tenant_suspended');
    expect((await sam.get('/session')).companies).toMatchObject([{ suspended: true }]);
    const chen = directChat(theirs);
    for (const text of ['Hello', '!login']) expect(await chen.command(text)).toContain('suspended');
    expect([await theirs.turns(), await me(company)]).toEqual([[], '200']);

    await suspend(false);
    expect([await me(firm), await me(sam), (await chen.ask('Again')).text]).toEqual(['200', '200', 'Done.']);
  });
});

describe('passwords', () => {
  const resetCode = async (email: string) => {
    await browser().post('/session/reset-request', { email });
    return codeIn((await mailbox.untilMail(email, /password/)).text);
  };

  it('are chosen with a mailed invitation, which a look does not use up, and kept as Argon2id', async () => {
    const email = address();
    const invited = await owner.post('/members', { email });
    const mail = await mailbox.untilMail(email);
    expect([invited.mailed, mail.from, mail.subject]).toEqual([
      true,
      'workmate@host.example',
      'Join Example Firm on Workmate · 邀请你加入',
    ]);
    const acceptance = { code: codeIn(mail.text), name: 'Sam', password };
    expect(await browser().post('/session/addressee', { code: acceptance.code })).toMatchObject({
      tenant: { name: 'Example Firm' },
      member: { email },
    });
    const both = await Promise.all([trying('invitation', acceptance), trying('invitation', acceptance)]);
    expect(both.sort()).toEqual(['200', '404 invitation_not_found']);
    expect(await (await signIn(email)).get('/me')).toMatchObject({ id: invited.id, name: 'Sam', status: 'active' });
    expect(
      await company.sql(`select hash from credential where member_id = $1 and kind = 'password'`, [invited.id]),
    ).toEqual([{ hash: expect.stringMatching(/^\$argon2id\$v=19\$m=19456,t=2,p=1\$/) }]);
    expect(world.installation.output).not.toMatch(new RegExp(`${password}|${acceptance.code}`));
  });

  it('leave an invitation to be passed on by hand where its mail is refused', async () => {
    expect(await owner.post('/members', { email: address('refused.example') })).toMatchObject({
      mailed: false,
      inviteUrl: expect.stringContaining('/invite/wmi_'),
    });
  });

  it('can be guessed ten times, also at once, whether or not the address is known', async () => {
    const { email } = await join(owner);
    for (const each of [email, address()]) {
      const guesses = await Promise.all(
        Array.from({ length: 12 }, () => trying('password', { email: each, password: 'x' })),
      );
      expect(guesses.sort()).toEqual([
        ...Array(10).fill('401 wrong_password'),
        ...Array(2).fill('429 too_many_attempts'),
      ]);
    }
    expect(await trying('password', { email, password })).toBe('429 too_many_attempts');
    await company.sql(`update attempt set resets_at = now()`, []);
    for (let count = 0; count < 11; count++) expect(await trying('password', { email, password })).toBe('200');
  });

  it('are reset by a mailed link, which works once and ends every sign-in', async () => {
    const [sam, nobody] = [await join(owner), address()];
    expect(await trying('reset-request', { email: nobody })).toBe('202');
    const code = await resetCode(sam.email);
    expect(await trying('reset', { code: code.slice(0, -4), password })).toBe('404 link_not_found');
    const fresh = await browser().enter('reset', { code, password: OTHER_PASSWORD });
    expect([await me(sam), await me(fresh)]).toEqual(['401 signed_out', '200']);
    expect(await trying('reset', { code, password })).toBe('404 link_not_found');
    expect(await trying('password', { email: sam.email, password })).toBe('401 wrong_password');
    expect(await trying('password', { email: sam.email, password: OTHER_PASSWORD })).toBe('200');
    expect(mailbox.to(nobody)).toEqual([]);
    for (const expected of ['202', '202', '429 too_many_attempts'])
      expect(await trying('reset-request', { email: nobody })).toBe(expected);
  });

  it('are changed with the old one, which a link that one makes for oneself does not replace', async () => {
    const sam = await join(owner);
    const other = await signIn(sam.email);
    const change = (jar: CookieJar, current?: string) =>
      answer(jar, 'PUT', '/session/password', { current, password: OTHER_PASSWORD });
    await company.sql(`update credential set created_at = now() - interval '1 hour' where member_id = $1`, [sam.id]);
    expect(await change(sam)).toBe('400 sign_in_too_old');
    const byLink = await browser().enter('link', { code: codeIn((await sam.post('/me/sign-in-links')).url) });
    const { reply } = await sam.post(`/bots/${office.bot}/messages`, { room: 'main', text: '/login' });
    for (const jar of [byLink, await browser().enter('link', { code: codeIn(reply) })])
      expect(await change(jar)).toBe('400 sign_in_too_old');
    expect(await change(sam, 'not the password')).toBe('400 wrong_password');
    expect(await change(sam, password)).toBe('200');
    expect([await me(sam), await me(other), await me(byLink)]).toEqual(['200', '401 signed_out', '401 signed_out']);
    expect(await me(await signIn(sam.email, OTHER_PASSWORD))).toBe('200');
  });

  describe('in two companies', () => {
    let second: Company;
    beforeAll(async () => void (second = await world.company()));

    it('open both where they are the same, each in its own tab, and are reset together', async () => {
      const { email } = await join(owner);
      await join(second, { email, role: 'admin' });
      const sam = await signIn(email);
      expect((await sam.in(company.id).get('/me')).role).toBe('member');
      expect((await sam.in(second.id).get('/me')).role).toBe('admin');
      const reset = await browser().post('/session/reset', { code: await resetCode(email), password: OTHER_PASSWORD });
      expect(reset.companyIds.sort()).toEqual([company.id, second.id].sort());
      expect([(await sam.get('/session')).companies, sam.cookies.size]).toEqual([[], 0]);
    });

    it("give a company that invites someone's address nothing elsewhere, not even free guesses", async () => {
      const sam = await join(owner);
      const namesake = await join(second, { email: sam.email, chosen: OTHER_PASSWORD });
      expect(await me(namesake.in(company.id))).toBe('401 signed_out');
      await namesake.ok('PUT', '/session/password', { current: OTHER_PASSWORD, password: 'a third password' });
      expect([await me(sam), (await signIn(sam.email)).cookies.size]).toEqual(['200', 1]);

      // Each of these is also tried against Sam's own password.
      const guess = () =>
        browser().request('POST', '/session/password', { email: sam.email, password: 'a third password' });
      for (let count = 0; count < 8; count++)
        expect((await guess()).body).toEqual({ companyIds: [second.id], isOperator: false });
      expect((await guess()).status).toBe(429);
    });
  });
});

describe('cookies', () => {
  it("are hidden from scripts and other sites, and count only beside the console's header", async () => {
    expect([...owner.cookies.values()]).toEqual([
      {
        name: `workmate-${company.id}`,
        value: expect.stringMatching(/^wms_/),
        httpOnly: true,
        sameSite: 'strict',
        path: '/',
        maxAge: 30 * 24 * 3600,
      },
    ]);
    const plain = (method: string, path: string, headers = {}) =>
      owner.visit(`${world.installation.url}/api/v1${path}`, { method, headers });
    expect((await plain('GET', '/me')).status).toBe(401);
    expect((await plain('POST', '/me/sign-in-links')).status).toBe(401);
    expect((await plain('POST', '/session/password')).status).toBe(403);
    expect((await plain('DELETE', '/session')).status).toBe(403);
    const preflight = await plain('OPTIONS', '/me', { origin: 'https://other.example' });
    expect(preflight.headers.get('access-control-allow-origin')).toBeNull();
  });

  it("are no tokens, and name a company only by its id's one spelling", async () => {
    const [held] = owner.cookies.values();
    expect(await me(new Client(world.installation, held.value))).toBe('401 invalid_token');
    const shouting = browser().in(company.id.toUpperCase());
    shouting.cookies.set('own', { ...held, name: `workmate-${shouting.realm}` });
    expect(await me(shouting)).toBe('401 signed_out');
  });

  it('end on the server at sign-out, when they are replaced, and after their time', async () => {
    const sam = await join(owner);
    const first = sam.copy();
    const second = (await sam.enter('password', { email: sam.email, password })).copy();
    expect([await me(first), await me(second)]).toEqual(['401 signed_out', '200']);
    await sam.ok('DELETE', '/session');
    expect([await me(second), sam.cookies.size]).toEqual(['401 signed_out', 0]);
    const third = await signIn(sam.email);
    await company.sql(`update credential set expires_at = now() where member_id = $1 and kind = 'sign_in'`, [sam.id]);
    expect(await me(third)).toBe('401 signed_out');
  });
});

describe('OpenID Connect', () => {
  const PATH = '/company/single-sign-on';
  let provider: IdentityProvider;
  let settings: { issuer: string; clientId: string; clientSecret: string; domains: string[] };
  beforeAll(async () => {
    provider = await IdentityProvider.start((await owner.get(PATH)).redirectUri);
    const { issuer, clientId, clientSecret } = provider;
    settings = { issuer: ` ${issuer}/ `, clientId, clientSecret: `${clientSecret}\n`, domains: ['@Staff.example'] };
    await owner.ok('PUT', PATH, settings);
  });
  afterAll(() => provider.stop());

  const leave = async (jar: CookieJar, email: string) => {
    const { url } = await jar.post('/session/single-sign-on', { company: company.created.slug, next: '/bots?a=b' });
    return provider.signIn(jar, url, email);
  };
  const comeBack = async (jar: CookieJar, url: URL) => {
    const location = (await jar.visit(url)).headers.get('location') ?? '';
    return Object.fromEntries(new URL(location, url).searchParams);
  };
  /** Resolves with the member, or with the problem's code. */
  const arrive = async (email: string) => {
    const jar = browser().in(company.id);
    const { problem } = await comeBack(jar, await leave(jar, email));
    expect(await me(jar)).toBe(problem ? '401 signed_out' : '200');
    return problem ?? jar.get('/me');
  };

  it('is set up by an owner who has joined, and never shows its secret', async () => {
    const admin = await company.member('admin');
    expect(await answer(admin, 'PUT', PATH, settings)).toBe('403 forbidden');
    expect(await answer(admin, 'DELETE', PATH)).toBe('403 forbidden');
    expect(await answer(company, 'PUT', PATH, settings)).toBe('409 not_joined');
    const elsewhere = { ...settings, issuer: `${provider.issuer}/other` };
    expect(await answer(owner, 'PUT', PATH, elsewhere)).toBe('400 issuer_unreachable');
    expect(await answer(owner, 'PUT', PATH, { ...elsewhere, clientSecret: undefined })).toBe('400 invalid_input');

    const issuer = `${provider.issuer}/.well-known/openid-configuration`;
    const kept = await owner.ok('PUT', PATH, { ...settings, issuer, clientSecret: undefined });
    expect(kept.settings).toEqual({ issuer: provider.issuer, clientId: 'workmate', domains: ['staff.example'] });
    expect(await admin.get(PATH)).toEqual(kept);
    const [{ sealed_secret }] = await company.sql('select sealed_secret from single_sign_on', []);
    expect(sealed_secret.toString() + world.installation.output).not.toContain(provider.clientSecret);
  });

  it('lets an invited person in, and from then on goes by who they are and not by their address', async () => {
    const email = address();
    const invited = await owner.post('/members', { email, role: 'auditor' });
    const account = provider.person(email.toUpperCase(), { name: 'Ines' });
    const jar = browser().in(company.id);
    expect(await comeBack(jar, await leave(jar, account.email))).toEqual({ entered: company.id, next: '/bots?a=b' });
    expect(await jar.get('/me')).toMatchObject({ id: invited.id, name: 'Ines', role: 'auditor', status: 'active' });
    expect(await trying('addressee', { code: codeIn(invited.inviteUrl) })).toBe('404 invitation_not_found');

    account.email = address();
    expect(await arrive(account.email)).toMatchObject({ id: invited.id });
    expect(await arrive(provider.person(email).email)).toBe('not_a_member');
  });

  it("lets people of the company's domains join, but not again once removed, unless invited", async () => {
    const { email } = provider.person(address('staff.example'));
    const joined = await arrive(email);
    expect(joined).toMatchObject({ email, role: 'member', hasPassword: false });
    await owner.ok('DELETE', `/members/${joined.id}`);
    expect(await arrive(email)).toBe('not_a_member');
    const { id } = await owner.post('/members', { email });
    expect(await arrive(email)).toMatchObject({ id });
  });

  it('turns away strangers and unverified addresses', async () => {
    for (const domain of ['other.example', 'notstaff.example', 'staff.example.other.example'])
      expect(await arrive(provider.person(address(domain)).email)).toBe('not_a_member');
    for (const email of [address('staff.example'), owner.email])
      expect(await arrive(provider.person(email, { email_verified: false }).email)).toBe('email_unverified');
  });

  it('ends only in the browser where it began, with its own state, once', async () => {
    const { email } = provider.person(address('staff.example'));
    const jar = browser();
    const back = await leave(jar, email);
    const wrong = new URL(back);
    wrong.searchParams.set('state', 'another');
    expect(await comeBack(browser(), back)).toEqual({ problem: 'single_sign_on_expired' });
    expect(await comeBack(jar.copy(), wrong)).toEqual({ problem: 'single_sign_on_failed' });
    expect(await comeBack(jar.copy(), back)).toMatchObject({ entered: company.id });
    expect(await comeBack(jar, back)).toEqual({ problem: 'single_sign_on_failed' });
    for (const next of ['//other.example', '/\\other.example', 'https://other.example'])
      expect(await trying('single-sign-on', { company: company.created.slug, next })).toBe('400 invalid_input');
  });

  it('can be switched off', async () => {
    await owner.ok('DELETE', PATH);
    expect(await trying('single-sign-on', { company: company.created.slug })).toBe('400 no_single_sign_on');
  });
});

describe('from a chat', () => {
  const inBuiltIn = async (client: Client, fields: object) =>
    (await client.post(`/bots/${office.bot}/messages`, { room: 'main', text: '/login', ...fields })).reply;

  it('/login gives a link that works once, for ten minutes, and that no transcript keeps', async () => {
    const chen = directChat();
    const code = codeIn(await chen.command('!login'));
    expect((await browser().post('/session/addressee', { code })).member).toMatchObject({ name: '小陈', email: null });
    const jar = await browser().enter('link', { code });
    const self = await jar.get('/me');
    expect(self).toMatchObject({ name: '小陈', hasChatIdentity: true, hasPassword: false });
    expect(await trying('link', { code })).toBe('404 link_not_found');
    expect(await answer(jar, 'PUT', '/session/password', { password })).toBe('409 no_email');

    const late = codeIn(await chen.command('!login'));
    const [{ id }] = (await jar.get('/conversations?kind=direct')).items;
    const transcript = JSON.stringify(await jar.get(`/conversations/${id}/messages`));
    expect(transcript).toContain('left out of this record');
    const deliveries = JSON.stringify(await office.deliveries());
    expect(transcript + deliveries + (await chen.ask('Hello')).raw).not.toContain('wml_');
    await company.sql(`update credential set expires_at = expires_at - interval '10 minutes' where member_id = $1`, [
      self.id,
    ]);
    expect(await trying('link', { code: late })).toBe('404 link_not_found');
  });

  it('/login and /link are refused in groups and for bridged authors', async () => {
    const refusal = /in your own direct chat/;
    for (const name of ['login', 'link']) {
      expect(await office.command(office.lin, `!${name}`, { mention: [office.app] })).toMatch(refusal);
      expect(await inBuiltIn(owner, { text: `/${name}`, kind: 'group', mentioned: true })).toMatch(refusal);
      expect(await inBuiltIn(owner, { text: `/${name}`, author: { id: 'u1', name: 'Visitor' } })).toMatch(refusal);
    }
    const own = await browser().enter('link', { code: codeIn(await inBuiltIn(owner, {})) });
    expect((await own.get('/me')).id).toBe(owner.id);
  });

  it("/login does not open an owner's account", async () => {
    const chen = directChat();
    await (await join(owner, { role: 'owner' })).post('/me/chat-identities', { code: await chen.linkCode() });
    expect(await chen.command('!login')).toContain('not proof enough');
  });

  it("/link gives an account the chat identity's direct chats, memory, places on lists and record", async () => {
    const [chen, sam, reader] = [directChat(), await join(owner), await company.member('admin')];
    await chen.ask('Fact: I take my tea black.');
    await untilTidy(company);
    const before = await chen.signIn();
    const { id } = await before.get('/me');
    const [chat] = (await before.get('/conversations?kind=direct')).items;
    const closed = await company.lightBot({ members: [id] });
    await owner.patch(`/members/${reader.id}`, { readsDirectChats: true });
    await reader.get(`/conversations/${chat.id}/messages`);

    const code = await chen.linkCode();
    const link = (jar: Client, given: string) => answer(jar, 'POST', '/me/chat-identities', { code: given });
    expect(await link(sam, 'ABCDE-FGHJK')).toBe('400 code_not_found');
    expect(await link(before, code)).toBe('400 already_linked');
    expect(await link(sam, ` ${code.toLowerCase().replace('-', ' ')}`)).toBe('204');
    expect([await link(owner, code), await me(before)]).toEqual(['400 code_not_found', '401 signed_out']);

    expect((await sam.get('/conversations?kind=direct')).items).toMatchObject([{ id: chat.id, memberId: sam.id }]);
    expect(JSON.stringify(await sam.get(`/conversations/${chat.id}/messages`))).toContain('tea black');
    expect(lines((await sam.get('/me/memory')).items)).toEqual(['person: I take my tea black.']);
    expect((await company.get(`/bots/${closed}`)).members).toEqual([sam.id]);
    expect((await sam.get('/audit-trail')).items.map(({ action }) => action)).toEqual(
      expect.arrayContaining(['chat_linked', 'direct_chat_read']),
    );
    expect((await chen.ask('Still me.')).text).toBe('Done.');
    expect((await sam.get('/conversations?kind=direct')).items).toHaveLength(1);
    expect(await chen.command('!link')).toContain('already');
    // It is the way back for someone who has forgotten their password.
    const after = await chen.signIn();
    expect(await answer(after, 'PUT', '/session/password', { password: OTHER_PASSWORD })).toBe('200');
    expect((await after.get('/me')).id).toBe(sam.id);
  });

  it('/link waits for a turn that is under way, and keeps the code', async () => {
    const [chen, sam, held] = [directChat(), await join(owner), gate(say('Done.'))];
    const code = await chen.linkCode();
    await office.say(chen.person, world.script(held.step), { chat: chen.chat });
    await held.reached;
    expect(await answer(sam, 'POST', '/me/chat-identities', { code })).toBe('409 conversation_busy');
    held.open();
    await untilTidy(company);
    expect(await answer(sam, 'POST', '/me/chat-identities', { code })).toBe('204');
  });

  it('removal ends tokens, sign-ins, links, the password and the chat at once', async () => {
    const [chen, sam] = [directChat(), await join(owner)];
    await sam.post('/me/chat-identities', { code: await chen.linkCode() });
    const [token, code] = [await tokenOf(sam), codeIn(await chen.command('!login'))];
    const [turns, posts] = [await office.turns(), office.posts(chen.chat)];
    await owner.ok('DELETE', `/members/${sam.id}`);
    expect([await me(token), await me(sam)]).toEqual(['401 invalid_token', '401 signed_out']);
    expect(await trying('link', { code })).toBe('404 link_not_found');
    expect(await trying('password', { email: sam.email, password })).toBe('401 wrong_password');
    for (const text of ['Hello', '!login']) await office.say(chen.person, text, { chat: chen.chat });
    await office.command(office.lin, '!status', { mention: [office.app] });
    expect([await office.turns(), await office.settled(chen.chat)]).toEqual([turns, posts]);
  });
});

describe("reading other people's direct chats", () => {
  it('is a right that only an owner gives, which is recorded for the person to see and steers nothing', async () => {
    const [sam, admin] = [await join(owner), await company.member('admin')];
    const turn = await sam.ask(office.bot, world.script(shell('echo a >docs/private.md'), say('Between us.')));
    const [{ id }] = (await sam.get('/conversations?kind=direct')).items;
    const paths = [`/conversations/${id}/messages`, `/turns/${turn.id}`, `/turns/${turn.id}/events`];
    const statuses = (client: Client) =>
      Promise.all(paths.map(async (path) => (await client.request('GET', path)).status));
    const reads = async () =>
      (await sam.get('/audit-trail')).items.filter(({ action }) => action === 'direct_chat_read');
    for (const client of [owner, admin]) expect(await statuses(client)).toEqual([404, 404, 404]);

    const entrust = (by: Client, readsDirectChats: boolean) =>
      answer(by, 'PATCH', `/members/${admin.id}`, { readsDirectChats });
    expect([await entrust(admin, true), await entrust(company, true)]).toEqual(['403 forbidden', '409 not_joined']);
    expect([await entrust(owner, true), await reads()]).toEqual(['200', []]);
    expect(await statuses(admin)).toEqual([200, 200, 200]);
    expect(await reads()).toMatchObject([{ actorId: admin.id, memberId: sam.id, data: { conversationId: id } }]);
    expect(new Set((await sam.get('/audit-trail')).items.map(({ memberId }) => memberId))).toEqual(new Set([sam.id]));
    for (const act of ['stop', 'undo'])
      expect(await answer(admin, 'POST', `/turns/${turn.id}/${act}`)).toBe('403 forbidden');

    await entrust(owner, false);
    expect(await statuses(admin)).toEqual([404, 404, 404]);
  });
});

describe('what is remembered about a member', () => {
  it('is theirs alone to see, drop and erase', async () => {
    const [sam, other] = [await join(owner), await company.member('admin')];
    await sam.ask(office.bot, 'Fact: I keep bees. Fact: I am moving to Reykjavik.');
    await sam.ask(office.bot, 'Fact bot: Stock is counted on Fridays.', { kind: 'group', mentioned: true });
    await untilTidy(company);
    const remembered = async () => (await sam.get('/me/memory')).items.filter(({ dropped }) => !dropped);
    const entries = await remembered();
    expect(lines(entries).sort()).toEqual([
      'bot: Stock is counted on Fridays.',
      'person: I am moving to Reykjavik.',
      'person: I keep bees.',
    ]);
    const path = (word: string) => `/me/memory/${entries.find(({ text }) => text.includes(word)).id}`;
    const erase = (client: Client, word: string) => answer(client, 'POST', `${path(word)}/erase`, { confirm: true });
    expect((await other.get('/me/memory')).items).toEqual([]);
    expect(await answer(other, 'DELETE', path('bees'))).toBe('404 entry_not_found');
    expect([await erase(other, 'bees'), await erase(sam, 'Fridays')]).toEqual(['404 entry_not_found', '403 forbidden']);

    for (const word of ['bees', 'Fridays']) await sam.ok('DELETE', path(word));
    expect(await erase(sam, 'Reykjavik')).toBe('202');
    await untilTidy(company);
    expect(await remembered()).toEqual([]);
    const [{ id }] = (await sam.get('/conversations?kind=direct')).items;
    const left = [await sam.get('/me/memory'), await sam.get(`/conversations/${id}/messages`)];
    expect(JSON.stringify(left)).not.toContain('Reykjavik');
  });
});

describe('an import of members', () => {
  it('shows first what it would do, in the encoding that is chosen, and then invites by mail', async () => {
    const [admin, email] = [await join(owner, { role: 'admin' }), address()];
    const rows = [`;${email};`, `Again;${email};`, `Olive;${owner.email};`, `Boss;${address()};Owner`, 'Nobody;;'];
    const linInGbk = Buffer.from('d0a1c1d6', 'hex');
    const file = Buffer.concat([Buffer.from('Name;E-Mail;Role\r\n'), linInGbk, Buffer.from(rows.join('\r\n'))]);
    const problems = [undefined, 'repeated', 'already_member', 'role_not_allowed', 'no_email'];
    const found = async () => (await admin.get(`/members?q=${email}`)).items;
    expect(await answer(admin, 'POST', '/members/import?preview=true', file)).toBe('400 wrong_encoding');
    const { items: preview } = await admin.post('/members/import?preview=true&encoding=gb18030', file);
    expect(preview.map(({ problem }) => problem)).toEqual(problems);
    expect([preview[0], await found()]).toEqual([{ line: 2, email, name: '小林', role: 'member' }, []]);

    const { items } = await admin.post('/members/import?encoding=gb18030', file);
    expect(items.map(({ problem }) => problem)).toEqual(problems);
    expect(await found()).toMatchObject([{ name: '小林', status: 'invited' }]);
    expect((await mailbox.untilMail(email)).text).toContain(items[0].inviteUrl);
    expect(await answer(await company.member(), 'POST', '/members/import', file)).toBe('403 forbidden');
    expect(await answer(admin, 'POST', '/members/import', Buffer.alloc(2 ** 21 + 1))).toBe('413 body_too_large');
  });
});
