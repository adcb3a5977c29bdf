/** The libraries by floor, lowest first. A library imports from its own floor and from those below. */
const floors = [
  ['masking', 'foundation', 'runner-protocol', 'runtimes', 'tenancy', 'audit'],
  ['identity', 'billing', 'models', 'workspaces', 'sandbox', 'storage', 'approvals'],
  ['bots', 'agents', 'gateway'],
  ['conversations', 'sessions', 'turn-view', 'channels'],
  ['memory', 'knowledge', 'integrations'],
  ['turns'],
  ['teamwork', 'reflection', 'custody', 'connectors'],
];
const anyOf = (libraries) => `^libs/(${libraries.join('|')})/`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    rule('no-cycles', {}, { circular: true }),
    rule('no-unresolved-imports', {}, { couldNotResolve: true }),
    rule('every-library-has-a-floor', {}, { path: '^libs/', pathNot: anyOf(floors.flat()) }),
    ...floors
      .slice(0, -1)
      .map((floor, level) =>
        rule('no-import-from-a-higher-floor', { path: anyOf(floor) }, { path: anyOf(floors.slice(level + 1).flat()) }),
      ),
    rule(
      'libraries-meet-at-their-index',
      { path: '^((?:apps|libs)/[^/]+)/' },
      { path: '^libs/', pathNot: ['^$1/', '^libs/[^/]+/src/index\\.ts$'] },
    ),
    rule('nothing-imports-an-app', { path: '^((?:apps|libs)/[^/]+)/' }, { path: '^apps/', pathNot: '^$1/' }),
    rule('the-product-imports-no-test', { path: '^(apps|bin|libs)/', pathNot: '\\.spec\\.ts$' }, { path: '^test/' }),
    rule(
      'the-runner-knows-only-its-protocol',
      { path: '^(apps/runner|libs/runner-protocol)/' },
      { path: '^libs/', pathNot: '^libs/runner-protocol/' },
    ),
    rule(
      'the-connector-loads-no-server',
      { path: '^(apps/cli/src/connect|libs/runtimes)/' },
      { path: '^libs/', pathNot: '^libs/(runner-protocol|runtimes)/' },
    ),
    rule('the-console-knows-only-the-api', { path: '^apps/admin/' }, { path: '^(libs|bin)/' }),
    rule('the-launcher-runs-before-any-install', { path: '^bin/' }, { pathNot: '^bin/', dependencyTypesNot: ['core'] }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['source', 'import', 'node', 'default'] },
  },
};
