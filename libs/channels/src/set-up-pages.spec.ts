import { readFileSync } from 'node:fs';
import { packageFile } from '#libs/foundation';
import { FEISHU_GUIDE, slackManifest } from './guides.js';
import { FEISHU_EVENTS } from './scopes.js';

const page = (name: string) => readFileSync(packageFile(`docs/${name}.md`), 'utf8');
const pasted = (name: string) => JSON.parse(/```json\n([^`]+)```/.exec(page(name))?.[1] ?? '');

it('has an admin grant exactly what the console asks for: the scopes that a healthy channel needs, and the optional ones', () => {
  expect(pasted('slack')).toEqual(slackManifest('Ada', 'Ada'));
  expect(pasted('feishu').scopes.tenant).toEqual(FEISHU_GUIDE.scopes);
});

it('has Slack send clicks and thumbs', () => {
  expect(pasted('slack').settings).toMatchObject({
    interactivity: { is_enabled: true },
    event_subscriptions: { bot_events: expect.arrayContaining(['reaction_added', 'reaction_removed']) },
  });
});

it('names every event and callback that Feishu has to send', () => {
  expect(page('feishu').match(/(?<=^\| `)\w+\.[\w.]+/gm)).toEqual(FEISHU_EVENTS);
});
