import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Refusal, slugFrom } from '#libs/foundation';
import { Tenants } from '#libs/tenancy';
import { beginSignIn } from '../credentials.js';
import { addMember } from '../invitations.js';
import { Attempts, networkOf } from './attempts.js';
import { Operators } from './operators.js';
import { hashPassword } from './password-hash.js';
import { storePassword } from './passwords.js';
import { OPERATORS, type SignIn } from './sign-ins.js';

export interface Founder {
  email: string;
  name: string;
  password: string;
}

/** The two ways in that need no invitation: the link of the first start, and sign-up where the operator has opened it. */
@Injectable()
export class Founding {
  constructor(
    private readonly tenants: Tenants,
    private readonly operators: Operators,
    private readonly attempts: Attempts,
  ) {}

  /** With `company`, the operator owns that too, under the same password. */
  async becomeOperator(code: string, founder: Founder, company: string | undefined): Promise<SignIn[]> {
    await this.operators.requireLink(code);
    if (company !== undefined) await this.tenants.requireRoomForAnother();
    const id = await this.operators.create(code, founder, await hashPassword(founder.password));
    const asOperator = { realm: OPERATORS, secret: await this.operators.beginSignIn(id) };
    return company === undefined ? [asOperator] : [await this.found(company, founder), asOperator];
  }

  async signUp(company: string, founder: Founder, address: string): Promise<SignIn> {
    if (!(await this.operators.allowsSignUp()))
      throw new Refusal(
        'forbidden',
        'sign_up_closed',
        'Companies cannot sign up here by themselves. Ask the operator for an invitation.',
      );
    await this.attempts.count('signUps', networkOf(address));
    return this.found(company, founder);
  }

  private async found(name: string, founder: Founder): Promise<SignIn> {
    const hash = await hashPassword(founder.password);
    const wanted = slugFrom(name, 'company');
    const slug = (await this.tenants.findBySlug(wanted)) ? `${wanted}-${randomBytes(3).toString('hex')}` : wanted;
    const { tenant, extra: secret } = await this.tenants.create({ slug, name }, async (tx) => {
      const owner = await addMember(tx, { ...founder, role: 'owner' }, 'active');
      await storePassword(tx, owner, hash);
      return beginSignIn(tx, owner.id, 'password');
    });
    return { realm: tenant.id, secret };
  }
}
