import { readFileSync } from 'node:fs';
import { packageFile } from '#libs/foundation';
import { FEISHU_SCOPES } from './feishu/check.js';
import { EVENT_TYPES } from './feishu/events.js';
import { SLACK_SCOPES } from './slack/check.js';

const page = (name: string) => readFileSync(packageFile(`docs/${name}.md`), 'utf8');
const pasted = (name: string) => JSON.parse(/```json\n([^`]+)```/.exec(page(name))?.[1] ?? '');

it('has an admin grant exactly the scopes that a healthy channel needs', () => {
  expect(pasted('slack').oauth_config.scopes.bot).toEqual(Object.keys(SLACK_SCOPES));
  expect(pasted('feishu').scopes.tenant).toEqual(Object.keys(FEISHU_SCOPES));
});

it('names every event that Feishu has to send', () => {
  expect(page('feishu').match(/(?<=^\| `)[\w.]+_v\d/gm)).toEqual(EVENT_TYPES);
});
