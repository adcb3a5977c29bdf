import { type DynamicModule, Module, type ModuleMetadata } from '@nestjs/common';
import { StorageModule } from '#libs/storage';
import { AccountCommands } from './account-commands.js';
import { AttachmentStore } from './attachments.js';
import { BuiltInChannel } from './built-in-channel.js';
import { ChannelGauges } from './channel-gauges.js';
import { Briefings } from './channels/briefing.js';
import { CatchUp } from './channels/catch-up.js';
import { ChannelInbox } from './channels/channel-inbox.js';
import { ChannelSecrets } from './channels/channel-secrets.js';
import { Channels } from './channels/channels.js';
import { EventTelemetry } from './channels/event-telemetry.js';
import { Gestures } from './channels/gestures.js';
import { OpenChannels } from './channels/open-channels.js';
import { Replica } from './channels/replica.js';
import { Citations } from './citations.js';
import { ChatCommands } from './commands.js';
import { Directory } from './directory.js';
import { Inbox } from './inbox.js';
import { CardEditor } from './outbox/card-editor.js';
import { Deliveries } from './outbox/deliveries.js';
import { DeliveryTelemetry } from './outbox/delivery-telemetry.js';
import { Outbox } from './outbox/outbox.js';
import { Retention } from './retention.js';
import { Rooms } from './rooms.js';
import { Privacy } from './sharing.js';

const SHARED = [AttachmentStore, Briefings, ChatCommands, Citations, OpenChannels, Outbox, Privacy, Retention];

/** What every process needs. The app provides `Platforms`. */
@Module({ providers: [...SHARED, CardEditor, ChannelSecrets, DeliveryTelemetry], exports: SHARED })
export class ConversationsModule {}

const ENTRANCES = [BuiltInChannel, ChannelInbox, Channels, Deliveries, Directory, Rooms];

/** The ways in, which only the API has. */
@Module({
  imports: [ConversationsModule, StorageModule],
  providers: [...ENTRANCES, AccountCommands, Inbox, Gestures, CatchUp, Replica, EventTelemetry, ChannelGauges],
  exports: ENTRANCES,
})
export class InboxModule {
  /** One of `imports` provides `TurnPort`. */
  static with(...imports: NonNullable<ModuleMetadata['imports']>): DynamicModule {
    return { module: InboxModule, imports };
  }
}
