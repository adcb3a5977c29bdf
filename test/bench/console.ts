import { FIRST_PAGES, launchBrowser, Visitor } from '../support/browser.js';
import type { Company } from '../support/company.js';
import { addCrowd } from '../support/crowd.js';

export const [LONG, SHORT] = [10_000, 400];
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
export async function measureConsole(url: string, newCompany: () => Promise<Company>) {
  const browser = await launchBrowser();
  async function scroll(size: number) {
    const company = await newCompany();
    await addCrowd(company, size);
    const visitor = await (await Visitor.arrive(browser, url)).signInAs(company);
    await visitor.open('/members');
    const { frames, rows } = await visitor.page.evaluate<{ frames: number[]; rows: number }>(SCROLL);
    if (rows < size) throw new Error(`The list of ${size} was not scrolled to its end.`);
    const sorted = frames.toSorted((a, b) => a - b);
    return {
      visitor,
      mean: frames.reduce((sum, ms) => sum + ms) / FRAMES,
      p95: sorted[Math.floor(0.95 * FRAMES)] ?? NaN,
    };
  }
  try {
    const [short, long] = [await scroll(SHORT), await scroll(LONG)];
    const scripts: [string, number][] = [];
    for (const path of FIRST_PAGES) scripts.push([path, await short.visitor.scriptBytesOf(path)]);
    return { short, long, scripts };
  } finally {
    await browser.close();
  }
}
