import { Body, Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { z } from 'zod';
import { displayName, email, Mailer, Refusal, slug } from '#libs/foundation';
import {
  addresseeOf,
  Credentials,
  Founding,
  hasSingleSignOn,
  NewPassword as password,
  OPERATORS,
  Operators,
  Passwords,
  Role,
  signedOut,
  type SignIn,
  SignIns,
  SingleSignOn,
} from '#libs/identity';
import { Tenants } from '#libs/tenancy';
import { ForAnyone, ForConsole } from '../http/access.js';
import { type Browser, Cookies, CurrentBrowser } from '../http/browser.js';
import { Answers } from '../http/openapi.js';

const code = z.string().trim().min(1).max(1000);
const anyPassword = z.string().min(1).max(200);

const ByCode = z.strictObject({ code });
const ByPassword = z.strictObject({ email, password: anyPassword });
const Acceptance = z.strictObject({ code, name: displayName, password });
const FirstStart = Acceptance.extend({
  email,
  company: displayName.optional().describe('The name of a company to own as well'),
});
const SignUp = z.strictObject({ company: displayName, name: displayName, email, password });
const Journey = z.strictObject({
  company: slug,
  next: z
    .string()
    .max(1000)
    .regex(/^\/(?![/\\])[\x21-\x7e]*$/, 'must be a path in the console')
    .default('/'),
});
const ResetRequest = z.strictObject({ email });
const Reset = z.strictObject({ code, password });
const PasswordChange = z.strictObject({ current: anyPassword.optional(), password });

const Entered = z.object({ companyIds: z.array(z.uuid()), isOperator: z.boolean() });
type Entered = z.infer<typeof Entered>;

const Addressed = z.object({
  tenant: z.object({ slug: z.string(), name: z.string() }),
  member: z.object({ name: z.string(), email: z.string().nullable(), role: Role }),
  hasSingleSignOn: z.boolean(),
});
const SessionView = z.object({
  operator: z.object({ id: z.uuid(), name: z.string(), email: z.string() }).nullable(),
  companies: z.array(z.object({ id: z.uuid(), slug: z.string(), name: z.string(), suspended: z.boolean() })),
  allowsSignUp: z.boolean(),
  sendsMail: z.boolean(),
  hasOperator: z.boolean(),
  hasTenant: z.boolean(),
});

/** How a browser signs in and out. Programs use tokens. */
@Controller('session')
@ForConsole()
export class SessionController {
  constructor(
    private readonly cookies: Cookies,
    private readonly signIns: SignIns,
    private readonly passwords: Passwords,
    private readonly credentials: Credentials,
    private readonly founding: Founding,
    private readonly singleSignOn: SingleSignOn,
    private readonly operators: Operators,
    private readonly tenants: Tenants,
    private readonly mailer: Mailer,
  ) {}

  @Get()
  @Answers('Where this browser is signed in, and how else it could be', 200, SessionView)
  async get(@CurrentBrowser() { request, response }: Browser): Promise<z.infer<typeof SessionView>> {
    const held = this.cookies.signIns(request);
    const [{ operator, companies }, allowsSignUp, operators, hasTenant] = await Promise.all([
      this.signIns.describe(held),
      this.operators.allowsSignUp(),
      this.operators.list(),
      this.tenants.hasAny(),
    ]);
    for (const { realm } of held)
      if (realm === OPERATORS ? !operator : !companies.some(({ tenant }) => tenant.id === realm))
        this.cookies.drop(response, realm);
    return {
      operator: operator ?? null,
      companies: companies.map(({ tenant }) => tenant),
      allowsSignUp,
      sendsMail: this.mailer.isSetUp,
      hasOperator: operators.length > 0,
      hasTenant,
    };
  }

  @Delete()
  @Answers('Sign this browser out everywhere', 204)
  async signOut(@CurrentBrowser() { request, response }: Browser): Promise<void> {
    for (const signIn of this.cookies.signIns(request)) {
      await this.signIns.end(signIn);
      this.cookies.drop(response, signIn.realm);
    }
  }

  @Post('password')
  @Answers('Sign in wherever this is the password of the address', 200, Entered)
  async byPassword(
    @CurrentBrowser() browser: Browser,
    @Body({ schema: ByPassword }) given: z.infer<typeof ByPassword>,
  ): Promise<Entered> {
    return this.enter(browser, await this.passwords.signIn(given.email, given.password, addressOf(browser)));
  }

  @Put('password')
  @Answers('Set your password, which ends your other sign-ins', 200, Entered)
  async changePassword(
    @CurrentBrowser() browser: Browser,
    @Body({ schema: PasswordChange }) given: z.infer<typeof PasswordChange>,
  ): Promise<Entered> {
    const signIn = this.cookies.signIn(browser.request);
    if (!signIn) throw signedOut();
    return this.enter(browser, await this.passwords.change(signIn, given.current, given.password, addressOf(browser)));
  }

  @Post('reset-request')
  @Answers('Mail a link that sets a new password, if the address has one', 202)
  askForReset(
    @CurrentBrowser() browser: Browser,
    @Body({ schema: ResetRequest }) given: z.infer<typeof ResetRequest>,
  ): Promise<void> {
    return this.passwords.askForReset(given.email, addressOf(browser));
  }

  @Post('reset')
  @Answers('Set a new password with that link, and sign in', 200, Entered)
  async reset(
    @CurrentBrowser() browser: Browser,
    @Body({ schema: Reset }) given: z.infer<typeof Reset>,
  ): Promise<Entered> {
    return this.enter(browser, await this.passwords.reset(given.code, given.password));
  }

  @Post('addressee')
  @Answers('Whom an invitation or a sign-in link is for. This does not use it up.', 200, Addressed)
  addressee(@Body({ schema: ByCode }) given: z.infer<typeof ByCode>): Promise<z.infer<typeof Addressed>> {
    const read = given.code.startsWith('wmi_') ? 'readInvitation' : 'readSignInLink';
    return this.credentials[read](given.code, async (tx, member) => ({
      ...(await addresseeOf(tx, member)),
      hasSingleSignOn: await hasSingleSignOn(tx),
    }));
  }

  @Post('link')
  @Answers('Sign in with a one-time link', 200, Entered)
  async byLink(
    @CurrentBrowser() browser: Browser,
    @Body({ schema: ByCode }) given: z.infer<typeof ByCode>,
  ): Promise<Entered> {
    return this.enter(browser, [await this.signIns.byLink(given.code)]);
  }

  @Post('invitation')
  @Answers('Accept an invitation, choose a password, and sign in', 200, Entered)
  async byInvitation(
    @CurrentBrowser() browser: Browser,
    @Body({ schema: Acceptance }) given: z.infer<typeof Acceptance>,
  ): Promise<Entered> {
    return this.enter(browser, [await this.passwords.acceptInvitation(given.code, given.name, given.password)]);
  }

  @Post('first-start')
  @Answers("Become an operator with the first start's link", 200, Entered)
  async firstStart(
    @CurrentBrowser() browser: Browser,
    @Body({ schema: FirstStart }) given: z.infer<typeof FirstStart>,
  ): Promise<Entered> {
    return this.enter(browser, await this.founding.becomeOperator(given.code, given, given.company));
  }

  @Post('sign-up')
  @Answers('Create a company and own it, where the operator allows that', 200, Entered)
  async signUp(
    @CurrentBrowser() browser: Browser,
    @Body({ schema: SignUp }) given: z.infer<typeof SignUp>,
  ): Promise<Entered> {
    return this.enter(browser, [await this.founding.signUp(given.company, given, addressOf(browser))]);
  }

  @Post('single-sign-on')
  @Answers(
    "Where to send the browser, to sign in with a company's identity provider",
    200,
    z.object({ url: z.string() }),
  )
  async leave(
    @CurrentBrowser() { response }: Browser,
    @Body({ schema: Journey }) given: z.infer<typeof Journey>,
  ): Promise<{ url: string }> {
    const { url, ticket } = await this.singleSignOn.begin(given.company, given.next);
    this.cookies.keepJourney(response, ticket);
    return { url };
  }

  @Get('single-sign-on/callback')
  @ForAnyone()
  @Answers('Where the identity provider sends the browser back to', 303)
  async comeBack(@CurrentBrowser() browser: Browser): Promise<void> {
    const { request, response } = browser;
    try {
      const query = new URL(request.originalUrl, 'http://any').search;
      const { signIn, next } = await this.singleSignOn.finish(this.cookies.takeJourney(browser), query);
      this.cookies.keep(response, signIn);
      response.location(`/sign-in?${new URLSearchParams({ entered: signIn.realm, next }).toString()}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      response.location(`/sign-in?problem=${error.code}`);
    }
  }

  /** A sign-in that a new one replaces in the browser could otherwise never be ended. */
  private async enter({ request, response }: Browser, signIns: SignIn[]): Promise<Entered> {
    for (const signIn of signIns) {
      const replaced = this.cookies.signIn(request, signIn.realm);
      if (replaced) await this.signIns.end(replaced);
      this.cookies.keep(response, signIn);
    }
    const realms = signIns.map(({ realm }) => realm);
    return { companyIds: realms.filter((realm) => realm !== OPERATORS), isOperator: realms.includes(OPERATORS) };
  }
}

const addressOf = ({ request }: Browser): string => request.ip ?? '';
