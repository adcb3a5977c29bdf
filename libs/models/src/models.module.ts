import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ModelCaller } from './model-caller.js';
import { Offers } from './offers.js';
import { ProviderKeys } from './provider-keys.js';
import { Provider } from './provider.entity.js';
import { Providers } from './providers.js';
import { Trials } from './trials.js';
import { Utilities } from './utilities.js';

@Module({
  imports: [TypeOrmModule.forFeature([Provider])],
  providers: [ModelCaller, Offers, ProviderKeys, Providers, Trials, Utilities],
  exports: [ModelCaller, Offers, Providers, Trials, Utilities],
})
export class ModelsModule {}
