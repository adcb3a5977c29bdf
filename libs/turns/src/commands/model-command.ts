import { record } from '#libs/audit';
import type { Bots } from '#libs/bots';
import { authorKeyOf, type ChatCommand, literally } from '#libs/conversations';
import { Refusal, shorten } from '#libs/foundation';
import { Actor } from '#libs/identity';
import { modelsOpenTo } from '#libs/models';

const LISTED = 30;

const WORDS = {
  en: {
    about: "Shows the bot's model, or changes it",
    now: (model: string) => `The model is ${model}.`,
    choose: (prefix: string) => `To change it for all of this bot's conversations, send \`${prefix}model NAME\`:`,
    notYours: 'Only a maintainer of this bot can change its model.',
    unclear: (name: string, count: number) =>
      count ? `Several models are named ${name}:` : `There is no model ${name}. These are:`,
    changed: (model: string) => `From the next turn on, this bot uses ${model}.`,
  },
  zh: {
    about: '查看或更换机器人的模型',
    now: (model: string) => `当前模型是 ${model}。`,
    choose: (prefix: string) => `发送 \`${prefix}model 名称\` 可为这个机器人的所有对话更换模型：`,
    notYours: '只有这个机器人的维护者才能更换模型。',
    unclear: (name: string, count: number) => (count ? `有多个模型叫 ${name}：` : `没有 ${name} 这个模型。可选：`),
    changed: (model: string) => `从下一次任务起，这个机器人将使用 ${model}。`,
  },
};

const listed = (names: string[]): string[] => ['', ...names.slice(0, LISTED).map((name) => `- ${literally(name)}`)];

/** It makes a revision, as the console does, so that every turn still names all its settings. */
export const modelCommand = (bots: Bots): ChatCommand => ({
  name: 'model',
  about: { en: WORDS.en.about, zh: WORDS.zh.about },
  async run({ tx, bot, member, authorKey, argument, language, prefix }) {
    const words = WORDS[language];
    const actor = new Actor(tx.tenantId, member);
    // Someone whom an admin's token speaks for has none of that admin's rights.
    const mayChange = actor.can('update', 'Bot', bot) && authorKey === authorKeyOf(member.id);
    const names = (await modelsOpenTo(tx)).map(({ name }) => name);
    if (!argument)
      return [
        words.now(literally(bot.settings.model)),
        ...(mayChange ? [words.choose(prefix), ...listed(names)] : []),
      ].join('\n');
    if (!mayChange) throw new Refusal('forbidden', 'forbidden', words.notYours);

    const wanted = argument.replace(/^[`"'“]|[`"'”。]$/g, '').toLowerCase();
    const exact = names.filter((name) => name.toLowerCase() === wanted);
    const meant = exact.length > 0 ? exact : names.filter((name) => name.toLowerCase().endsWith(`/${wanted}`));
    const [model] = meant;
    if (!model || meant.length > 1) {
      const lines = [words.unclear(literally(shorten(argument, 100)), meant.length), ...listed(model ? meant : names)];
      throw new Refusal('invalid', 'model_unknown', lines.join('\n'));
    }
    const { revision } = await bots.change(tx, actor, bot.slug, { model });
    const data = { route: 'PATCH /bots/{bot}', bot: bot.slug, revision, fields: 'model', 'to.model': model };
    await record(tx, { action: 'settings_changed', actorId: member.id, data });
    return words.changed(literally(model));
  },
});
