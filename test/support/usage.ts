import type { ScriptedModel } from '../stand-ins/model/scripted-model.js';
import type { Company } from './company.js';
import { untilTidy } from './memory.js';

/** Works the cost out apart from the product's own arithmetic, from the prices in `company.ts`. */
export async function expectUsageToMatchProvider(company: Company, model: ScriptedModel) {
  await untilTidy(company);
  const { input, cacheRead, cacheWrite, output } = model.countedFor(company.key);
  const trillionths = input * 3_000_000 + cacheRead * 300_000 + cacheWrite * 3_750_000 + output * 15_000_001;
  const usage = await company.get('/usage');
  expect(output).toBeGreaterThan(0);
  expect(usage).toMatchObject({
    inputTokens: input + cacheRead + cacheWrite,
    cacheReadTokens: cacheRead,
    outputTokens: output,
    estimatedCalls: 0,
    cost: usage.modelCost,
  });
  const [whole, fraction] = usage.modelCost.split('.');
  expect(Number(whole + fraction.padEnd(12, '0'))).toBe(trillionths);
}
