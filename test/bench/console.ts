import { FIRST_PAGES, launchBrowser, Visitor } from '../support/browser.js';
import { addCrowd } from '../support/crowd.js';
import { percentile, report, reportRatio } from './report.js';
import { Stage } from './stage.js';

const [LONG, SHORT] = [10_000, 400];
const FRAMES = 2100;
/** Five rows, which is 300 a second at a full frame rate. */
const PIXELS_A_FRAME = 280;

/** Scrolls on with every frame, and turns round at either end of the whole list. */
const SCROLL = `(async () => {
  const frames = [];
  for (let [step, last] = [${PIXELS_A_FRAME}, await new Promise(requestAnimationFrame)]; frames.length < ${FRAMES}; ) {
    const before = scrollY;
    scrollBy(0, step);
    if (scrollY === before && document.querySelector('[role=table]').ariaRowCount !== '-1') step = -step;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return { frames, rows: Number(document.querySelector('[role=table]').ariaRowCount) };
})()`;

/** The time of a frame while a long list of members is scrolled, which fetches its pages, against a list that is one page. */
export async function measureConsole() {
  await using stage = await Stage.open('bubblewrap');
  const browser = await launchBrowser();
  async function scroll(size: number) {
    const company = await stage.company();
    await addCrowd(company, size);
    const visitor = await (await Visitor.arrive(browser, stage.installation.url)).signInAs(company);
    await visitor.open('/members');
    const { frames, rows } = await visitor.page.evaluate<{ frames: number[]; rows: number }>(SCROLL);
    if (rows < size) throw new Error(`The list of ${size} was not scrolled to its end.`);
    return {
      visitor,
      mean: frames.reduce((sum, ms) => sum + ms) / FRAMES,
      p95: percentile(frames, 0.95),
    };
  }
  try {
    const [short, long] = [await scroll(SHORT), await scroll(LONG)];
    for (const figure of ['mean', 'p95'] as const)
      reportRatio(`a frame, scrolling ${LONG} rows against ${SHORT}: ${figure}`, long[figure], short[figure], 1.5);
    for (const path of FIRST_PAGES) {
      const bytes = await short.visitor.scriptBytesOf(path);
      report(`script for ${path}`, `${Math.round(bytes / 1000)} KB`, '', '', '300 KB', bytes < 300_000);
    }
  } finally {
    await browser.close();
  }
}
