import { readFileSync } from 'node:fs';
import { fromRoot } from '#launcher/checkout.js';

interface Locked {
  resolved?: string;
  integrity?: string;
  optionalDependencies?: Record<string, string>;
}

const { '': _root, ...packages } = JSON.parse(readFileSync(fromRoot('package-lock.json'), 'utf8')).packages;
const locked = Object.entries<Locked>(packages);

describe('the lockfile', () => {
  it("names no registry's host", () => {
    expect(locked.filter(([, { resolved }]) => resolved)).toEqual([]);
  });

  // A mirror that lacks a platform's build leaves a gap, at which `npm ci` fails wherever the build can be had.
  it("has every package's checksum, and every optional package", () => {
    const complete = locked.filter(([, { integrity }]) => integrity).map(([path]) => path);
    const names = new Set(complete.map((path) => path.split('node_modules/').at(-1)));
    const optional = locked.flatMap(([, { optionalDependencies = {} }]) => Object.keys(optionalDependencies));
    expect(complete).toEqual(Object.keys(packages));
    expect(optional.filter((name) => !names.has(name))).toEqual([]);
  });
});
