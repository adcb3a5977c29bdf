import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Credential } from './credential.entity.js';
import { Credentials } from './credentials.js';
import { Invitations } from './invitations.js';
import { Member } from './member.entity.js';
import { Members } from './members.js';
import { Attempts } from './sign-in/attempts.js';
import { ClientSecret } from './sign-in/client-secret.js';
import { Founding } from './sign-in/founding.js';
import { Operators } from './sign-in/operators.js';
import { Passwords } from './sign-in/passwords.js';
import { SignIns } from './sign-in/sign-ins.js';
import { SingleSignOn } from './sign-in/single-sign-on.js';

const SERVICES = [Attempts, Credentials, Founding, Invitations, Members, Operators, Passwords, SignIns, SingleSignOn];

@Module({
  imports: [TypeOrmModule.forFeature([Member, Credential])],
  providers: [...SERVICES, ClientSecret],
  exports: SERVICES,
})
export class IdentityModule {}
