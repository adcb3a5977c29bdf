import { SlackStandIn } from '../stand-ins/chat/slack.js';
import { say, ScriptedModel, shell } from '../stand-ins/model/scripted-model.js';
import { Company } from '../support/company.js';
import { Installation } from '../support/installation.js';
import { Office } from '../support/office.js';
import { checkOutRelease } from '../support/release.js';

/** The commits that were released, since there have been chats. */
const RELEASES = ['069812e', '80a8979', 'f379bc3', '95b7fbf', 'a12448a', '7c1f689', '2589a85', '013bebd'];

it.each(RELEASES)('what the release %s stored opens whole, and its conversations go on', async (release) => {
  const [model, slack] = [await ScriptedModel.start(), await new SlackStandIn().start()];
  const installation = new Installation('bubblewrap');
  const current = installation.command;
  try {
    installation.command = checkOutRelease(release, installation.folder);
    const company = await Company.create(await installation.start(), model);
    const office = await Office.open(slack, model, company, 'socket', { settings: { replyIn: 'place' } });
    const { bot, lin } = office;
    const turn = await company.ask(bot, model.script(shell('echo a >docs/a.md; echo b >skills/b.md'), say('Done.')));
    await office.ask(lin, { text: 'The teapots are on shelf nine.' });
    await office.say(lin, 'And the cups on shelf two.');
    const stored = () =>
      Promise.all(
        [`/turns/${turn.id}`, `/turns/${turn.id}/events`, '/usage', `/workspaces/${bot}/holds`, `/bots/${bot}`].map(
          (path) => company.get(path),
        ),
      );
    const before = await stored();
    await installation.stop();

    installation.command = current;
    await installation.start();
    expect(await stored()).toMatchObject(before);
    expect((await company.get('/budget')).spent).toBe((await company.get('/usage')).cost);
    expect(await company.get('/audit-trail/verification')).toMatchObject({ intact: true });
    await office.untilListening();
    expect((await office.ask(lin)).raw).toMatch(/shelf nine[^]*shelf two/);
    const [room] = await office.rooms();
    expect((await company.get(`/bots/${bot}/search?room=${room.id}&q=teapot`)).items[0].text).toContain('shelf nine');
    expect((await company.get(`/turns/${turn.id}/diff`)).diff).toContain('+a');
    await company.post(`/turns/${turn.id}/undo`);
    await company.post(`/workspaces/${bot}/holds/${(await company.holds(bot))[0].id}/release`);
    expect([await company.file(bot, 'docs/a.md'), await company.file(bot, 'skills/b.md')]).toEqual([undefined, 'b\n']);
    expect(await company.ask(bot, 'Again')).toMatchObject({ status: 'done', sessionId: turn.sessionId });
  } finally {
    await installation.remove();
    model.stop();
    slack.stop();
  }
});
