import { dataOf, routeName } from './route-acts.js';

it('names a route as the OpenAPI document does', () => {
  expect(routeName('PUT', '/api/v1/workspaces/:workspace/files/*path')).toBe(
    'PUT /workspaces/{workspace}/files/{path}',
  );
});

it("keeps codes, numbers and switches, and of secrets and people's words only the field's name", () => {
  const body = {
    tier: 'auto',
    role: 'Private words',
    apiKey: 'sk-1',
    settings: { keepDays: 3, prefix: '!' },
    'a b': 1,
  };
  const answer = { id: 'new', token: 'wmt_secret' };
  expect(dataOf({ route: 'R', params: { bot: 'Ada', path: ['a', 'b'] }, body, answer })).toEqual({
    route: 'R',
    id: 'new',
    bot: 'ada',
    fields: 'tier, role, apiKey, settings.keepDays, settings.prefix',
    'to.tier': 'auto',
    'to.settings.keepDays': 3,
  });
});
