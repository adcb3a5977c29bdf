import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { StorageModule } from '#libs/storage';
import { Hold } from './hold.entity.js';
import { Holds } from './holds.js';
import { Intake } from './intake.js';
import { Follower } from './upstream/follower.js';
import { Upstreams } from './upstream/upstreams.js';
import { Workspace } from './workspace.entity.js';
import { Workspaces } from './workspaces.js';

const PROVIDERS = [Follower, Holds, Intake, Upstreams, Workspaces];

@Module({
  imports: [StorageModule, TypeOrmModule.forFeature([Workspace, Hold])],
  providers: PROVIDERS,
  exports: PROVIDERS,
})
export class WorkspacesModule {}
