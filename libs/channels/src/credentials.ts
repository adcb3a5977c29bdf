import { z } from 'zod';
import { httpUrl } from '#libs/foundation';

const secret = (pattern: RegExp, error: string): z.ZodString => z.string().trim().max(500).regex(pattern, error);
const anySecret = secret(/^[\x21-\x7e]+$/, 'must be visible ASCII characters, with no spaces');

const transport = z.enum(['webhook', 'socket']);
const apiUrl = httpUrl.optional();

export const SlackSecrets = z.strictObject({
  transport,
  botToken: secret(/^xoxb-[\x21-\x7e]+$/, 'must be the Bot User OAuth Token, which starts with xoxb-'),
  signingSecret: anySecret.optional().describe('Needed for `webhook`'),
  appToken: secret(/^xapp-[\x21-\x7e]+$/, 'must be an app-level token, which starts with xapp-')
    .optional()
    .describe('Needed for `socket`'),
});

export const FeishuSecrets = z.strictObject({
  transport,
  appSecret: anySecret,
  verificationToken: anySecret.optional().describe('For `webhook`, which needs this or `encryptKey`, and best both'),
  encryptKey: z.string().trim().min(1).max(500).optional(),
});

export const DiscordSecrets = z.strictObject({
  botToken: anySecret,
  guildIds: z
    .array(z.string().regex(/^\d{1,20}$/, 'must be a Server ID, which is all digits'))
    .min(1)
    .max(20)
    .optional()
    .describe("The company's Discord servers. Without it, those that the bot is in when the channel is added."),
});

export const SlackCredentials = SlackSecrets.extend({ platform: z.literal('slack'), apiUrl });
export type SlackCredentials = z.infer<typeof SlackCredentials>;

export const FeishuCredentials = FeishuSecrets.extend({
  platform: z.literal('feishu'),
  appId: secret(/^cli_[0-9a-fA-F]{16}$/, 'must be the App ID: cli_ and 16 hexadecimal digits'),
  apiUrl: apiUrl.describe('For Lark, https://open.larksuite.com'),
});
export type FeishuCredentials = z.infer<typeof FeishuCredentials>;

export const DiscordCredentials = DiscordSecrets.extend({
  platform: z.literal('discord'),
  transport: z.literal('socket', 'must be "socket", as Discord sends messages in no other way').default('socket'),
  apiUrl,
});
export type DiscordCredentials = z.infer<typeof DiscordCredentials>;

export const ChannelCredentials = z
  .discriminatedUnion('platform', [SlackCredentials, FeishuCredentials, DiscordCredentials])
  .superRefine((credentials, context) => {
    if (credentials.platform === 'discord') return;
    const need = (field: string): void =>
      context.addIssue({
        code: 'custom',
        path: [field],
        message: `is needed for the transport "${credentials.transport}"`,
      });
    const isWebhook = credentials.transport === 'webhook';
    if (credentials.platform === 'feishu') {
      if (isWebhook && !credentials.encryptKey && !credentials.verificationToken) need('encryptKey');
    } else if (!credentials[isWebhook ? 'signingSecret' : 'appToken']) need(isWebhook ? 'signingSecret' : 'appToken');
  });
export type ChannelCredentials = z.infer<typeof ChannelCredentials>;
