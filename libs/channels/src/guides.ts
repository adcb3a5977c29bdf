import {
  FEISHU_EVENTS,
  FEISHU_SCOPES,
  OPTIONAL_FEISHU_SCOPES,
  OPTIONAL_SLACK_SCOPES,
  SLACK_EVENTS,
  SLACK_SCOPES,
} from './scopes.js';

const SLACK_NAME_CHARACTERS = 35;

export const FEISHU_GUIDE = {
  scopes: [...Object.keys(FEISHU_SCOPES), ...OPTIONAL_FEISHU_SCOPES],
  events: FEISHU_EVENTS.filter((type) => !type.startsWith('card.')),
  callbacks: FEISHU_EVENTS.filter((type) => type.startsWith('card.')),
};

/** For an app that connects by socket. */
export function slackManifest(botName: string, handle: string): object {
  return {
    display_information: { name: Array.from(botName).slice(0, SLACK_NAME_CHARACTERS).join('') },
    features: {
      bot_user: { display_name: handle, always_online: true },
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    },
    oauth_config: { scopes: { bot: [...Object.keys(SLACK_SCOPES), ...OPTIONAL_SLACK_SCOPES] } },
    settings: {
      socket_mode_enabled: true,
      interactivity: { is_enabled: true },
      event_subscriptions: { bot_events: SLACK_EVENTS },
    },
  };
}

/** Opens Slack's page for a new app, with everything filled in. Slack makes a user name of the handle, so that is plain ASCII. */
export function slackAppUrl(botName: string, handle: string): string {
  return `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(slackManifest(botName, handle)))}`;
}
