import { say } from '../stand-ins/model/scripted-model.js';
import { gate } from '../support/waiting.js';
import { useWorld } from '../support/world.js';

const FLOOD = 150;
const world = useWorld('bubblewrap', () => ({ WORKMATE_WORKER_TURNS: '1' }));

it("a tenant's flood, which fills every place of the worker, lets another's turn in after two of its own at most", async () => {
  const [loud, quiet] = [await world.company(), await world.company()];
  const [loudBot, quietBot] = [await loud.lightBot(), await quiet.lightBot()];
  const first = gate(say('Done.'));
  await loud.send(loudBot, world.script(first.step));
  await first.reached;
  const sent = await Promise.all(
    Array.from({ length: FLOOD }, (_, n) => loud.send(loudBot, 'More', { room: `r${n}` })),
  );
  const turnId = await quiet.send(quietBot, 'May I?');
  first.open();
  expect(await quiet.outcome(turnId)).toMatchObject({ status: 'done' });

  const [{ ahead }] = await loud.sql(
    'select count(*)::int as ahead from turn where id = any($1) and ended_at < (select ended_at from turn where id = $2)',
    [sent, turnId],
  );
  expect(ahead).toBeLessThanOrEqual(2);
  await Promise.all(sent.map((id) => loud.request('POST', `/turns/${id}/stop`, {})));
});
