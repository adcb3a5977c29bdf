import { readFileSync } from 'node:fs';
import { packageFile } from '#libs/foundation';
import { FEISHU_SCOPES, OPTIONAL_FEISHU_SCOPES } from './feishu/check.js';
import { EVENT_TYPES } from './feishu/events.js';
import { OPTIONAL_SLACK_SCOPES, SLACK_SCOPES } from './slack/check.js';

const page = (name: string) => readFileSync(packageFile(`docs/${name}.md`), 'utf8');
const pasted = (name: string) => JSON.parse(/```json\n([^`]+)```/.exec(page(name))?.[1] ?? '');

it('has an admin grant exactly the scopes that a healthy channel needs, and the optional ones', () => {
  expect(pasted('slack').oauth_config.scopes.bot).toEqual([...Object.keys(SLACK_SCOPES), ...OPTIONAL_SLACK_SCOPES]);
  expect(pasted('feishu').scopes.tenant).toEqual([...Object.keys(FEISHU_SCOPES), ...OPTIONAL_FEISHU_SCOPES]);
});

it('has Slack send clicks and thumbs', () => {
  expect(pasted('slack').settings).toMatchObject({
    interactivity: { is_enabled: true },
    event_subscriptions: { bot_events: expect.arrayContaining(['reaction_added', 'reaction_removed']) },
  });
});

it('names every event and callback that Feishu has to send', () => {
  expect(page('feishu').match(/(?<=^\| `)\w+\.[\w.]+/gm)).toEqual(EVENT_TYPES);
});
