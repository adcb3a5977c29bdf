import { Injectable } from '@nestjs/common';
import type { Image } from '#libs/agents';
import type { LogWriter } from '#libs/audit';
import {
  addAttachment,
  type Attachment,
  attachmentsOfConversation,
  AttachmentStore,
  type Briefing,
  Briefings,
  type Documents,
  giveObserved,
  keepsWorkPrivate,
  markTakenFiles,
  MAX_FILE_BYTES,
  type Message,
  messagesOfTurn,
  updateAttachment,
  wholeText,
} from '#libs/conversations';
import { estimateTokens } from '#libs/foundation';
import type { Desk } from '#libs/sandbox';
import { type Sight, WHOLE_MESSAGE } from '#libs/sessions';
import { TenantDb, type TenantTx } from '#libs/tenancy';
import { named, WORDS } from '../words.js';
import type { Claim } from './claim.js';

const FILES_AT_DESK = 50;
/** Of the window. The rest is for the runtime's own prompt, the opening and the work. */
const REQUEST_SHARE = 1 / 3;
const IMAGES_PER_PROMPT = 5;
const JUST_BEFORE_MS = 10 * 60_000;
/** Providers take 5 MB, in base64. */
const LARGEST_IMAGE = 3.75 * 2 ** 20;

/** The end of an id is its random part. */
const pathAtDesk = ({ id, name }: Attachment): string => `${id.slice(-12)}/${name}`;

export interface ShownImage extends Image {
  id: string;
}

/** What a turn is given: its messages, and its conversation's files. */
export class Material {
  readonly trigger: Message | undefined;

  constructor(
    private readonly claim: Claim,
    readonly messages: Message[],
    private readonly attachments: Attachment[],
    private seesImages: boolean,
    /** The largest file that can be sent to the room. */
    readonly fileLimit: number,
    private readonly db: TenantDb,
    private readonly store: AttachmentStore,
    readonly isThreadWhole = true,
    private readonly briefing?: Briefing,
  ) {
    this.trigger = messages.find(({ kind }) => kind === 'trigger');
  }

  /** About the requester's own files, if they meant the bot. Of other people's, only the agent is told. */
  get remarks(): string[] {
    const { language, isAddressed } = this.claim.turn.terms;
    const own = this.meant
      .filter(({ authorKey }) => isAddressed && authorKey === this.trigger?.authorKey)
      .flatMap(({ attachments }) => attachments);
    const words = { ...WORDS[language].notTaken, unseen: WORDS[language].cannotSee };
    const byTrouble = Map.groupBy(
      own,
      ({ problem, imageType }) => problem ?? (imageType && !this.seesImages ? 'unseen' : undefined),
    );
    return Array.from(byTrouble).flatMap(([trouble, files]) =>
      trouble
        ? [
            words[trouble](
              named(
                files.map(({ name }) => name),
                language,
              ),
            ),
          ]
        : [],
    );
  }

  /** Only through the bot's own app. A side conversation may be posting through a colleague's. */
  get documents(): Documents | undefined {
    const channel = this.briefing?.channel;
    return channel?.botId === this.claim.bot.id ? channel.adapter.documents : undefined;
  }

  /** The messages whose files the request may be about, the triggers last. Every new thread is given its room's talk again. */
  private get meant(): Message[] {
    const asked = this.trigger?.sentAt.getTime() ?? 0;
    const { triggers = [], talk = [] } = Object.groupBy(this.messages, ({ kind }) =>
      kind === 'trigger' ? 'triggers' : 'talk',
    );
    const isAtHand = ({ mark, sentAt }: Message): boolean =>
      mark !== 'parent' || asked - sentAt.getTime() < JUST_BEFORE_MS;
    return [...(this.claim.turn.terms.maxMessages > 0 ? talk.filter(isAtHand) : []), ...triggers];
  }

  private get shown(): Attachment[] {
    const files = this.seesImages ? this.meant.flatMap(({ attachments }) => attachments) : [];
    return files.filter(({ imageType, size }) => imageType && (size ?? 0) <= LARGEST_IMAGE).slice(-IMAGES_PER_PROMPT);
  }

  get atDesk(): { id: string; path: string; size: number; imageType: string | null }[] {
    return this.attachments.map((file) => ({
      id: file.id,
      path: pathAtDesk(file),
      size: file.size ?? 0,
      imageType: file.imageType,
    }));
  }

  /** Whether what the turn makes has to stay in its conversation until someone saves it. */
  async isPrivate(): Promise<boolean> {
    const { kind, savesAlways, hasTakenFiles } = this.claim.conversation;
    if (!keepsWorkPrivate(this.claim.conversation) || savesAlways) return false;
    if (kind === 'direct') return true;
    return (hasTakenFiles || this.attachments.length > 0) && ((await this.briefing?.isGroupPrivate()) ?? true);
  }

  /** False if there were none to leave out. */
  leaveOutImages(): boolean {
    if (this.shown.length === 0) return false;
    this.seesImages = false;
    return true;
  }

  /** Puts the conversation's files on its desk. A trigger that would take too much of `window` becomes one of them. */
  async stock(desk: Desk, window: number, signal: AbortSignal): Promise<void> {
    const inPrompt = this.messages.filter(
      ({ kind, attachments }) => kind === 'trigger' && !attachments.some(({ key }) => key === WHOLE_MESSAGE),
    );
    const sized = inPrompt.map((message) => ({ message, tokens: estimateTokens(wholeText(message)) }));
    let left = window * REQUEST_SHARE;
    for (const { message, tokens } of sized.toSorted((a, b) => a.tokens - b.tokens))
      if ((left -= tokens) < 0) await this.file(message);

    if (!this.claim.conversation.channelId && this.attachments.length === 0) return;
    const files = this.atDesk.map((file) => ({
      ...file,
      open: () => this.store.stream(this.claim.tenant.id, file.id),
    }));
    await desk.stock(files, signal);
  }

  sightAt(folder: string): Sight {
    return {
      pathOf: (file) =>
        this.attachments.some(({ id }) => id === file.id) ? `${folder}/${pathAtDesk(file)}` : undefined,
      shown: new Set(this.shown.map(({ id }) => id)),
      seesImages: this.seesImages,
    };
  }

  images(): Promise<ShownImage[]> {
    return Promise.all(
      this.shown.map(async ({ id, imageType }) => ({
        id,
        mimeType: imageType ?? '',
        bytes: await this.store.read(this.claim.tenant.id, id),
      })),
    );
  }

  private async file(message: Message): Promise<void> {
    const { tenant, conversation } = this.claim;
    const fields = {
      conversationId: conversation.id,
      owner: { messageId: message.id },
      key: WHOLE_MESSAGE,
      name: 'message.txt',
    };
    const [, added] = await this.db.run(tenant.id, (tx) =>
      Promise.all([markTakenFiles(tx, conversation.id), addAttachment(tx, fields)]),
    );
    const attachment = await this.store.write(tenant.id, added, Buffer.from(wholeText(message)));
    await this.db.run(tenant.id, (tx) => updateAttachment(tx, attachment));
    message.attachments.push(attachment);
    this.attachments.push(attachment);
  }
}

@Injectable()
export class Materials {
  constructor(
    private readonly db: TenantDb,
    private readonly briefings: Briefings,
    private readonly store: AttachmentStore,
  ) {}

  async gather(claim: Claim, seesImages: boolean, log: LogWriter, signal: AbortSignal): Promise<Material> {
    const { tenant, conversation, turn, approach } = claim;
    const briefing =
      approach === 'give_up'
        ? undefined
        : await this.briefings.for(tenant.id, conversation, (work) => log.write(work), signal);
    if (!briefing) {
      const files = conversation.hasTakenFiles
        ? await log.write((tx) => attachmentsOfConversation(tx, conversation.id, FILES_AT_DESK))
        : [];
      return new Material(claim, claim.messages, files, seesImages, MAX_FILE_BYTES, this.db, this.store);
    }

    const limit = turn.terms.maxMessages + 1;
    await briefing.awaitCatchUp();
    const trigger = claim.messages.find(({ kind }) => kind === 'trigger');
    const isThreadWhole = !trigger || (await briefing.openThread(limit, trigger.sentAt));
    const read = (tx: TenantTx): Promise<[Message[], Attachment[]]> =>
      Promise.all([
        messagesOfTurn(tx, conversation.id, turn.id, limit),
        attachmentsOfConversation(tx, conversation.id, FILES_AT_DESK),
      ]);
    const given = await log.write((tx) => giveObserved(tx, conversation.id, turn.id).then(() => read(tx)));
    const [messages, attachments] = (await briefing.complete(given[0])) ? await log.write(read) : given;
    return new Material(
      claim,
      messages,
      attachments,
      seesImages,
      briefing.channel.adapter.limits.fileBytes,
      this.db,
      this.store,
      isThreadWhole,
      briefing,
    );
  }
}
