import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { StorageModule } from '#libs/storage';
import { Hold } from './hold.entity.js';
import { Holds } from './holds.js';
import { Intake } from './intake.js';
import { Workspace } from './workspace.entity.js';
import { Workspaces } from './workspaces.js';

@Module({
  imports: [StorageModule, TypeOrmModule.forFeature([Workspace, Hold])],
  providers: [Holds, Intake, Workspaces],
  exports: [Holds, Intake, Workspaces],
})
export class WorkspacesModule {}
