import * as fc from 'fast-check';

/** `FUZZ_SEED` and `FUZZ_RUNS` make a longer search of it. */
export const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(
    undefined,
    '',
    '\0',
    '\uD800',
    '__proto__',
    'constructor',
    '../..',
    -1,
    1e18,
    1e308,
    '9'.repeat(30),
    'x'.repeat(5000),
  ),
);

function pathsIn(value: unknown, above: string[] = []): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [[...above, key], ...pathsIn(inner, [...above, key])]);
}

/** A valid payload with up to three of its values replaced. Random JSON would get no further than the first check. */
export function mutationsOf<Value extends object>(...samples: Value[]): fc.Arbitrary<Value> {
  return fc.constantFrom(...samples).chain((sample) =>
    fc.array(fc.tuple(fc.constantFrom(...pathsIn(sample)), odd), { maxLength: 3 }).map((changes) => {
      const copy = JSON.parse(JSON.stringify(sample));
      for (const [path, value] of changes) {
        const holder = path
          .slice(0, -1)
          .reduce((inner, key) => (Object.hasOwn(inner ?? {}, key) ? inner[key] : undefined), copy);
        if (typeof holder === 'object' && holder !== null) holder[path.at(-1) ?? ''] = structuredClone(value);
      }
      return JSON.parse(JSON.stringify(copy));
    }),
  );
}

/** Text made of a grammar's own pieces, and of anything else. */
export const textOf = (...pieces: string[]) =>
  fc
    .array(
      fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary', maxLength: 3 })),
      { maxLength: 40, size: 'max' },
    )
    .map((parts) => parts.join(''));
