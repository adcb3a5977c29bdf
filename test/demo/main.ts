import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fromRoot } from '#launcher/checkout.js';
import { say, ScriptedModel, type Step, use } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { Installation } from '../support/installation.js';

const STOCK = 'item,in_stock,weekly_sales\nTeapot,12,30\nCup,400,55\nSaucer,20,48\nTray,90,10\n';
const REPORT = 'deliverables/restock.md';

/** Does one job, whatever it is asked. The figures do come from the file, by way of the agent's tools. */
const restockScript: Step = ({ toolOutput }) => {
  if (!toolOutput) return use('read', { filePath: 'knowledge/stock.csv' });
  const rows = Array.from(toolOutput.matchAll(/(\w+),(\d+),(\d+)/g), ([, item, stock, sales]) => ({
    item,
    short: 2 * Number(sales) - Number(stock),
  }));
  if (rows.length === 0)
    return say(`[scripted model] I read knowledge/stock.csv and wrote a plan for two weeks of sales to ${REPORT}.`);
  const orders = rows.filter(({ short }) => short > 0).map(({ item, short }) => `- ${item}: order ${short}\n`);
  return use('write', { filePath: REPORT, content: `# Restock plan\n\n${orders.join('')}` });
};

console.log(
  'This is a throw-away Workmate. Its model is SCRIPTED: it does one job whatever you ask. The agent, sandbox, git and database are real.\n',
);
const model = await ScriptedModel.start();
model.fallback = restockScript;
const installation = new Installation('auto');
installation.onLine = (line) =>
  /^(\{|To set Workmate up|\s+http\S+\/start#|Scripts can|Stopping|$)/.test(line) || console.log(line);
const stopped = Promise.race(
  ['SIGINT', 'SIGTERM'].map((signal) => new Promise((resolve) => process.on(signal, resolve))),
);
try {
  await installation.start();
  const company = await Company.create(installation, model, { slug: 'teahouse', name: 'Example Teahouse' });
  const bot = await company.bot({ slug: 'ada', name: 'Ada (scripted model)' });
  await company.putFile(bot, 'knowledge/stock.csv', STOCK);

  const env = { WORKMATE_URL: installation.url, WORKMATE_TOKEN: company.token };
  console.log(`\n$ workmate chat ${bot} "What should we reorder?"`);
  await once(
    spawn(process.execPath, [fromRoot('bin/workmate.js'), 'chat', bot, 'What should we reorder?'], {
      env: { ...process.env, ...env },
      stdio: 'inherit',
    }),
    'close',
  );
  const { inputTokens, outputTokens, cost } = await company.get('/usage');
  console.log(
    `\n${REPORT}, as committed:\n\n${await company.file(bot, REPORT)}\nMetered: ${inputTokens} tokens in, ${outputTokens} out, cost ${cost}`,
  );
  console.log(
    `\nOpen the console within 10 minutes:\n\n  ${(await company.post('/me/sign-in-links')).url}\n\nOr try it from another terminal. Ctrl-C here removes everything.\n\n  export WORKMATE_URL=${env.WORKMATE_URL} WORKMATE_TOKEN=${env.WORKMATE_TOKEN}\n  npx workmate chat ${bot}`,
  );
  await stopped;
} catch (error) {
  console.error(installation.url ? error : 'The demo could not start.');
  process.exitCode = 1;
} finally {
  model.stop();
  await installation.remove();
}
