import { z } from 'zod';
import { DEFAULT_SAFE_COMMANDS, type Tier } from '#libs/agents';
import { packageFile } from '#libs/foundation';

export const TemplateName = z.enum(['analyst', 'knowledge-desk', 'engineer']);
export type TemplateName = z.infer<typeof TemplateName>;

type Words = Record<'en' | 'zh', string>;

/** What a bot for one kind of job starts with. Afterwards it is a bot like any other. */
export interface Template {
  title: Words;
  about: Words;
  role: Words;
  settings: { tier: Tier; safeCommands?: string[] };
  /** The presets of hosts that it may reach. */
  registries: string[];
  /** Their files go into its workspace. */
  folders: string[];
}

const folders = (...names: string[]): string[] => names.map((name) => packageFile(`templates/bots/${name}`));

const BUILDS_AND_TESTS =
  `npm test, npm run, npm ci, npm install, pnpm test, pnpm run, pnpm install, yarn test, yarn run,
  yarn install, node --test, pytest, python -m pytest, python3 -m pytest, python -m unittest, python3 -m unittest,
  pip install, go test, go build, go vet, cargo test, cargo build, cargo check, mvn test, make test`.split(/,\s+/);

export const TEMPLATES: Record<TemplateName, Template> = {
  analyst: {
    title: { en: 'Analyst', zh: '数据分析师' },
    about: {
      en: 'Turns spreadsheets and databases into answers, tables and charts.',
      zh: '把表格和数据库变成结论、报表和图表。',
    },
    role: {
      en: "You are the company's analyst. You answer questions from spreadsheets and databases, and make tables and charts.",
      zh: '你是公司的数据分析师，根据表格和数据库回答问题，并制作报表和图表。',
    },
    // The sandbox contains it, and every change can be undone.
    settings: { tier: 'auto' },
    registries: ['pypi'],
    folders: folders('office', 'analyst'),
  },
  'knowledge-desk': {
    title: { en: 'Knowledge desk', zh: '知识助手' },
    about: {
      en: "Answers from the company's documents, with links to them.",
      zh: '根据公司文档回答问题，并附上出处。',
    },
    role: {
      en: "You answer colleagues' questions from the company's documents, and link to your sources.",
      zh: '你根据公司的文档回答同事的问题，并附上出处链接。',
    },
    settings: { tier: 'auto' },
    registries: [],
    folders: folders('office', 'knowledge-desk'),
  },
  engineer: {
    title: { en: 'Engineer', zh: '工程师' },
    about: { en: 'Fixes bugs, runs the tests and opens pull requests.', zh: '修复缺陷、运行测试并提交合并请求。' },
    role: {
      en: 'You are a software engineer. You fix bugs and make small changes, test them, and hand them in for review.',
      zh: '你是一名软件工程师，负责修复缺陷和完成小的改动，测试通过后提交评审。',
    },
    settings: { tier: 'allowlist', safeCommands: [...DEFAULT_SAFE_COMMANDS, ...BUILDS_AND_TESTS] },
    registries: ['npm', 'npmmirror', 'pypi', 'crates', 'go', 'maven', 'rubygems'],
    folders: folders('engineer'),
  },
};
