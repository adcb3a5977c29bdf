import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ModelCaller } from './model-caller.js';
import { ProviderKeys } from './provider-keys.js';
import { Provider } from './provider.entity.js';
import { Providers } from './providers.js';
import { Trials } from './trials.js';
import { Utilities } from './utilities.js';

@Module({
  imports: [TypeOrmModule.forFeature([Provider])],
  providers: [ModelCaller, ProviderKeys, Providers, Trials, Utilities],
  exports: [ModelCaller, Providers, Trials, Utilities],
})
export class ModelsModule {}
