import { once } from 'node:events';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { Layout } from '#libs/conversations';
import { DISCORD_FORMS } from './discord/forms.js';
import { FEISHU_FORMS } from './feishu/forms.js';
import { SLACK_FORMS } from './slack/forms.js';

/** Even the most awkward Markdown of this length is parsed in a moment. */
const SHORT_ANSWER = 1200;
const DEADLINE_MS = 15_000;

const fewAtATime = pLimit(3);

type Task = { platform: 'feishu' | 'slack' | 'discord' } & ({ markdown: string } | { layout: Layout });

function carryOut(task: Task): Layout | undefined {
  const forms = { feishu: FEISHU_FORMS, slack: SLACK_FORMS, discord: DISCORD_FORMS }[task.platform];
  return 'layout' in task ? forms.simplify(task.layout) : forms.layOut(task.markdown);
}

/** Markdown can take minutes to parse, which would hold up every tenant. So a thread does it, and past its deadline a file has to do. */
export async function layOutAside(task: Task): Promise<Layout | undefined> {
  return 'markdown' in task && task.markdown.length <= SHORT_ANSWER ? carryOut(task) : fewAtATime(inThread, task);
}

async function inThread(task: Task): Promise<Layout | undefined> {
  const thread = new Worker(new URL(import.meta.url), { workerData: task });
  const signal = AbortSignal.timeout(DEADLINE_MS);
  try {
    const [layout] = (await once(thread, 'message', { signal })) as [Layout | undefined];
    return layout;
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    void thread.terminate();
  }
}

if (!isMainThread) parentPort?.postMessage(carryOut(workerData as Task));
