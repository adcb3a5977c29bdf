import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Credential } from './credential.entity.js';
import { Credentials } from './credentials.js';
import { Member } from './member.entity.js';
import { Members } from './members.js';

@Module({
  imports: [TypeOrmModule.forFeature([Member, Credential])],
  providers: [Credentials, Members],
  exports: [Credentials, Members],
})
export class IdentityModule {}
