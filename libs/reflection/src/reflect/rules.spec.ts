import { type Facts, sorted } from './cases.js';
import { applied, Edit, fingerprintOf, isOnlyWords } from './edit.js';
import { ruleOn, type Trial } from './evidence.js';

describe('the gate', () => {
  it.each([
    ['cited better, unseen same, unseen same, check same', 'wins'],
    ['cited better, cited same, unseen worse, unseen better', 'wins'],
    ['cited better, unseen same, unseen same, check worse, check better', 'breaks_check'],
    ['cited better, unseen same, unseen worse', 'harms_good_turns'],
    ['cited better, cited worse, unseen better, unseen better', 'no_better'],
    ['cited same', 'no_better'],
    ['cited better, unseen same, unseen unknown', 'too_few_turns'],
    ['cited unknown, unseen better, unseen better', 'too_few_turns'],
    ['cited better, unseen same, unseen same, check unknown', 'check_not_run'],
  ])('given %s, rules %s', (results, reason) => {
    const trials = results
      .split(', ')
      .map((each) => ({ set: each.split(' ')[0], result: each.split(' ')[1] }) as Trial);
    expect(ruleOn(trials).reason).toBe(reason);
  });
});

describe('a turn', () => {
  const plain: Facts = {
    turnId: 'a',
    status: 'done',
    errorCode: null,
    isUndone: false,
    thumbs: [],
    cost: 1,
    followUp: null,
  };

  it.each<[Partial<Facts>, string[] | undefined]>([
    [{}, []],
    [{ status: 'failed', errorCode: 'step_limit' }, ['failed']],
    [{ status: 'failed', errorCode: 'provider_unreachable' }, undefined],
    [{ status: 'cancelled', isUndone: true, thumbs: ['up', 'down'] }, ['undone', 'stopped', 'thumb_down']],
    [{ followUp: '@Ada No, in kilograms.' }, ['corrected']],
    [{ followUp: '不对，要用公斤' }, ['corrected']],
    [{ followUp: 'Now the cups. No hurry.' }, []],
    [{ followUp: '这个不对外公开' }, []],
    [{ cost: 5 }, ['costly']],
  ])('with %j has the signals %j', (facts, signals) => {
    const others = Array(9).fill({ ...plain, turnId: 'other' });
    expect(sorted([{ ...plain, ...facts }, ...others]).find(({ turnId }) => turnId === 'a')?.signals).toEqual(signals);
  });
});

describe('an edit', () => {
  const settings = {
    name: 'Ada',
    role: 'Count. Count again.',
    model: 'a/1',
    utilityModel: null,
    runtime: 'light',
    tier: 'manual',
    workspace: 'w',
  } as const;
  const files = new Map([
    ['AGENTS.md', 'Be brief.'],
    ['skills/plan/SKILL.md', 'Plan.'],
    ['tools/sum.sh', '#!/bin/sh'],
    ['tools/logo.png', undefined],
  ]);
  const apply = (edit: object) => applied(Edit.parse(edit), { settings, files, models: ['a/1', 'a/2'] });

  it.each([
    [{ kind: 'role', find: 'again', replace: '$& twice' }, { role: 'Count. Count $& twice.' }, {}, true],
    [{ kind: 'model', model: 'a/2', tier: 'auto' }, { model: 'a/2' }, {}, true],
    [{ kind: 'file', path: 'AGENTS.md', replace: 'Use kg.' }, {}, { 'AGENTS.md': 'Be brief.\n\nUse kg.\n' }, true],
    [{ kind: 'file', path: 'tools/new.sh', replace: 'true' }, {}, { 'tools/new.sh': 'true\n' }, false],
    [
      { kind: 'switch_off', path: 'skills/plan' },
      {},
      { 'skills/plan/SKILL.md': null, 'skills/plan/SKILL.md.off': 'Plan.' },
      true,
    ],
    [
      { kind: 'move', path: 'tools/sum.sh', to: 'tools/1.sh' },
      {},
      { 'tools/sum.sh': null, 'tools/1.sh': '#!/bin/sh' },
      false,
    ],
  ])('%j changes that alone', (edit, changes, written, isWords) => {
    const edited = apply(edit);
    expect([edited.settings, Object.fromEntries(edited.files), isOnlyWords(edited)]).toEqual([
      { ...settings, ...changes },
      written,
      isWords,
    ]);
  });

  it.each([
    [{ kind: 'role', find: 'Count', replace: 'Add' }, 'exactly once'],
    [{ kind: 'model', model: 'b/1' }, 'not another'],
    [{ kind: 'file', path: 'docs/a.md', replace: 'x' }, 'and not docs/a.md'],
    [{ kind: 'file', path: 'skills/../opencode.json', replace: 'x' }, 'and not skills/..'],
    [{ kind: 'file', path: 'tools/logo.png', replace: 'x' }, 'no small text file'],
    [{ kind: 'switch_off', path: 'AGENTS.md' }, 'and not AGENTS.md.off'],
    [{ kind: 'move', path: 'skills/plan', to: 'tools/sum.sh' }, 'already something'],
  ])('%j is refused', (edit, why) => {
    expect(() => apply(edit)).toThrow(why);
  });

  it('is known again in other spacing and letter case', () => {
    const [one, same, other] = ['Use kg.', ' use\nKG.', 'Use g.'].map((replace) =>
      fingerprintOf({ kind: 'role', find: '', replace }),
    );
    expect([one === same, one === other]).toEqual([true, false]);
  });
});
