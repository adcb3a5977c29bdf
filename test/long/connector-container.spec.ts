import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repeatOutput, shell } from '../stand-ins/model/scripted-model.js';
import { useLaptops } from '../support/connector.js';
import { useWorld } from '../support/world.js';

const world = useWorld('bubblewrap');
const newLaptop = useLaptops();

it('an agent in a container sees its folder, and nothing else of the laptop', async () => {
  const [company, laptop] = [await world.company(), newLaptop()];
  const [bot, folder] = [await company.lightBot(), laptop.folder('work')];
  writeFileSync(join(laptop.home, 'diary.txt'), 'private');
  writeFileSync(join(folder, 'tea.txt'), 'oolong\n');
  const image = process.env.WORKMATE_SANDBOX_BASE_IMAGE;
  await laptop.pair(
    company,
    bot,
    ...'--agent pi --sandbox docker --tier auto'.split(' '),
    '--folder',
    folder,
    ...(image ? ['--image', image] : []),
  );
  const look = `cat tea.txt; echo more >>tea.txt; find ${laptop.home} -name diary.txt -o -name connection.json; ls /sys/class/net`;
  expect((await company.ask(bot, world.script(shell(look), repeatOutput))).reply).toBe('oolong\nlo');
  expect(readFileSync(join(folder, 'tea.txt'), 'utf8')).toBe('oolong\nmore\n');
});
