import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { Hold } from './hold.entity.js';
import { Holds } from './holds.js';
import { Workspace } from './workspace.entity.js';
import { Workspaces } from './workspaces.js';

@Module({
  imports: [TypeOrmModule.forFeature([Workspace, Hold])],
  providers: [Holds, Workspaces],
  exports: [Holds, Workspaces],
})
export class WorkspacesModule {}
