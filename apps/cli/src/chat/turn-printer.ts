import { z } from 'zod';
import {
  Asked,
  Changes,
  changesCard,
  panelCard,
  type Progress,
  questionCard,
  spelledOut,
  View,
  wholeDetail,
} from '#libs/turn-view';
import { cardLines, printable, styled } from './card-lines.js';
import type { Output } from './output.js';

/** A turn is queued for a moment even where nothing is ahead of it. */
const QUEUED_AFTER_MS = 1500;

export const RoomView = View.extend({ language: z.enum(['en', 'zh']).catch('en'), isQuiet: z.boolean() });

export const EndedTurn = z.object({
  reply: z.string().default(''),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  sentFiles: z.array(z.string()).optional(),
  notes: z.array(z.string()).default([]),
  changes: Changes.optional().catch(undefined),
  choice: Asked.optional().catch(undefined),
});

/** Draws one turn: the same panel and cards that a chat platform shows, around the agent's words. */
export class TurnPrinter {
  private readonly askedAt = Date.now();
  private readonly shownQuestions = new Set<string>();
  private said = '';
  private view: z.infer<typeof RoomView> | undefined;
  private lastOutline = '';

  /** `howToAnswer` is for where nothing can be typed. */
  constructor(
    private readonly output: Output,
    private readonly turnId: string,
    private readonly howToAnswer?: string,
  ) {}

  get language(): 'en' | 'zh' {
    return this.view?.language ?? 'en';
  }

  show(progress: Progress): void {
    if (this.view?.isQuiet) return;
    if (progress.type === 'text') return this.say(progress.text);
    const title = printable(progress.title.replace(/\s+/g, ' ').slice(0, 100));
    const isListed = progress.status !== 'running' && !this.output.isLive;
    this.output.remark(isListed ? [styled('dim', `  ${progress.status === 'done' ? '✓' : '✗'} ${title}`)] : []);
  }

  see(view: z.infer<typeof RoomView>): void {
    this.view = view;
    this.redraw();
    for (const question of view.questions.filter(({ id }) => !this.shownQuestions.has(id))) {
      this.shownQuestions.add(question.id);
      this.ask(question);
    }
  }

  /** Where it cannot be drawn in place, the panel is written again only when its plan has changed. */
  redraw(): void {
    const { view, output } = this;
    if (!view) return;
    const isQueued = view.status === 'queued' && Date.now() - this.askedAt > QUEUED_AFTER_MS;
    if (output.isLive) return output.live((isQueued || this.hasSteps) && !view.endedAt ? this.panel(view) : []);
    const outline = isQueued ? 'queued' : view.plan.length > 0 ? JSON.stringify(view.plan) : '';
    if (outline && outline !== this.lastOutline) output.remark(this.panel({ ...view, isQuiet: true }));
    this.lastOutline = outline;
  }

  /** Returns whether the turn succeeded. */
  end({ reply, error, notes, sentFiles = [], changes, choice }: z.infer<typeof EndedTurn>): boolean {
    const { view, output, language } = this;
    const answer = reply.slice(0, reply.length - notes.join('\n').length).trim();
    // The options of a choice follow the words that have streamed.
    const streamed = [answer, ...Array.from(answer.matchAll(/\n\n/g), ({ index }) => answer.slice(0, index)).reverse()];
    const known = (choice ? streamed : [answer]).find((start) => this.said.includes(start)) ?? '';
    if (known !== answer) {
      output.remark([]);
      this.say(answer.slice(known.length).trim());
    }
    output.remark([
      ...(view && (view.status === 'cancelled' || (output.isLive && this.hasSteps)) ? this.panel(view) : []),
      ...(error ? [styled('red', printable(`${error.message} (${error.code})`))] : []),
      ...[...notes, ...sentFiles.map((name) => `Sent: ${name}`)].map((note) => styled('dim', printable(note))),
      ...(changes ? cardLines(changesCard(this.turnId, changes, language)) : []),
      ...(choice ? cardLines(questionCard(choice, language)) : []),
    ]);
    return !error;
  }

  private get hasSteps(): boolean {
    return this.view !== undefined && this.view.tools.length + this.view.plan.length > 0;
  }

  private panel(view: z.infer<typeof RoomView>): string[] {
    return cardLines(panelCard(view, { ...view, turnId: this.turnId, now: new Date() }));
  }

  /** A terminal has room for all of it. */
  private ask(question: Asked): void {
    const card = questionCard(question, this.language);
    const sections = wholeDetail(question)
      ? [{ code: spelledOut(question.detail) }, ...card.sections.slice(2)]
      : card.sections;
    this.output.remark([...cardLines({ ...card, sections }), ...(this.howToAnswer ? [this.howToAnswer] : [])]);
  }

  private say(text: string): void {
    this.said += text;
    this.output.say(printable(text));
  }
}
