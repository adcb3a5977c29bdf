import { DiscordStandIn } from '../stand-ins/chat/discord.js';
import { FeishuStandIn } from '../stand-ins/chat/feishu.js';
import type { App, Chat, ChatPlatform, Happening, Person, Saying, Transport } from '../stand-ins/chat/platform.js';
import { SlackStandIn } from '../stand-ins/chat/slack.js';
import { say, type ScriptedModel, type Step } from '../stand-ins/model/scripted-model.js';
import type { Company } from './company.js';
import { until } from './waiting.js';

export const STAND_INS = { feishu: FeishuStandIn, slack: SlackStandIn, discord: DiscordStandIn };

const STORED_WITHIN_MS = 15_000;

/** A bot with a channel on a stand-in platform, in one group with three colleagues. */
export class Office {
  readonly group: Chat;
  readonly lin: Person;
  readonly wang: Person;
  readonly zhao: Person;
  channelId = '';

  private constructor(
    readonly platform: ChatPlatform,
    readonly model: ScriptedModel,
    readonly company: Company,
    readonly bot: string,
    readonly app: App,
  ) {
    this.group = platform.group('stock', app);
    [this.lin, this.wang, this.zhao] = [platform.person('小林'), platform.person('小王'), platform.person('小赵')];
  }

  static async open(
    platform: ChatPlatform,
    model: ScriptedModel,
    company: Company,
    transport: Transport,
    { bot = {}, settings }: { bot?: object; settings?: object } = {},
  ) {
    const office = new Office(platform, model, company, await company.lightBot(bot), platform.app());
    const channel = await company.post(`/bots/${office.bot}/channels`, {
      ...platform.credentials(office.app, transport),
      settings,
    });
    [office.channelId, office.app.webhookUrl] = [channel.id, channel.webhookUrl];
    office.app.untilStored = (happening) => office.untilStored(happening);
    await office.untilListening();
    return office;
  }

  get channelPath() {
    return `/bots/${this.bot}/channels/${this.channelId}`;
  }

  async health() {
    return (await this.company.get(this.channelPath)).health;
  }

  untilHealth(status: string) {
    return until(`a channel that is ${status}`, async () => {
      const health = await this.health();
      return health.status === status && health;
    });
  }

  /** Connected, and with no gap left to fetch. */
  async untilListening() {
    await this.untilHealth('ok');
    const sql = 'select from channel where id = $1 and holder is not null and gap_since is null';
    await until('the gap to close', async () => (await this.company.sql(sql, [this.channelId])).length > 0);
  }

  /** False if an event does not show in the database, as one that is dropped or that fails never does. */
  async untilStored(happening: Happening) {
    const untilFound = (sql: string, value: string) =>
      until(
        'an event',
        async () => (await this.company.sql(sql, [this.channelId, value])).length > 0,
        STORED_WITHIN_MS,
      ).catch(() => false);
    if (happening.type === 'joined')
      return untilFound('select from conversation where channel_id = $1 and chat = $2', happening.chat.id);
    if (!('message' in happening) || happening.type === 'thumb') return true;
    const { id, editedAt = 0 } = happening.message;
    const ending = { message: [id], edit: [id, new Date(editedAt)], recall: [id, 'recalled'] }[happening.type];
    return untilFound(
      'select from seen_event where channel_id = $1 and key like $2',
      `%,${JSON.stringify(ending).slice(1)}`,
    );
  }

  async rooms() {
    return (await this.company.get(`/bots/${this.bot}/rooms`)).items;
  }

  async setRoom(settings: object) {
    const { id } = (await this.rooms()).find(({ chat }) => chat === this.group.id);
    return this.company.patch(`/bots/${this.bot}/rooms/${id}`, { settings });
  }

  async deliveries(query = '') {
    return (await this.company.get(`/bots/${this.bot}/deliveries?${query}`)).items;
  }

  say(author: Person, text: string, { chat = this.group, ...saying }: Saying & { chat?: Chat } = {}) {
    return this.platform.say(chat, author, text, saying);
  }

  mention(author: Person, text: string, saying: Saying & { chat?: Chat } = {}) {
    return this.say(author, text, { mention: [this.app], ...saying });
  }

  /** The bot's messages, without its cards. */
  posts(chat = this.group) {
    return this.platform.postsOf(this.app, chat).filter(({ controls }) => !controls);
  }

  cards(chat = this.group) {
    return this.platform.postsOf(this.app, chat).filter(({ controls }) => controls);
  }

  /** Resolves with the bot's posts once no turn or delivery of its own is under way. */
  async settled(chat = this.group) {
    const sql = `select from conversation c join bot b on b.id = c.bot_id where b.slug = $1 and (
      exists (select from turn where conversation_id = c.id and ended_at is null)
      or exists (select from delivery where conversation_id = c.id and status = 'pending'))`;
    await until('the bot to finish', async () => (await this.company.sql(sql, [this.bot])).length === 0);
    return this.posts(chat);
  }

  async turns() {
    return this.company.sql(
      'select t.id, status, session_id from turn t join bot b on b.id = bot_id where slug = $1 order by position',
      [this.bot],
    );
  }

  /** Mentions the bot unless `mention` says otherwise, and resolves with what its agent was told and what was then posted. */
  async ask(
    author: Person,
    { steps = [say('Done.')], text = '', ...saying }: Saying & { chat?: Chat; steps?: Step[]; text?: string } = {},
  ) {
    const script = this.model.script(...steps);
    const before = this.posts(saying.chat).length;
    const question = await this.mention(author, `${text} ${script}`.trim(), saying);
    const { prompt, raw } = await until('the model to be asked', () => this.model.requestsWith(script)[0]);
    const posts = (await this.settled(saying.chat)).slice(before);
    return { question, prompt, raw, posts, text: posts.map((post) => post.text).join('\n') };
  }

  /** Resolves with Workmate's own answer. */
  async command(author: Person, text: string, saying: Saying & { chat?: Chat } = {}) {
    const before = this.posts(saying.chat).length;
    await this.say(author, text, saying);
    return (await until('an answer', () => this.posts(saying.chat)[before])).text;
  }
}
