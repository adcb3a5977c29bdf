import { ChatCommands } from './commands.js';

const commands = new ChatCommands();
commands.register({ name: 'new', about: { en: '', zh: '' }, run: () => Promise.resolve('') });

it.each(['/new', '/NEW', '／ｎｅｗ', '!new', '！New', '  /new\n', '\u00a0/new', '/new。', '/new!'])(
  '%j is a command',
  (text) => {
    expect(commands.find(text)).toMatchObject({ command: { name: 'new' }, argument: '' });
  },
);

it.each(['/new/reports', '/new.txt', '/news', '/tmp is full', 'try /new', '//new', '/', '!', 'new'])(
  '%j is not',
  (text) => {
    expect(commands.find(text)).toBeUndefined();
  },
);
