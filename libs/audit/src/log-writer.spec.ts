import { Mask } from '#libs/masking';
import { LogWriter } from './log-writer.js';

it('keeps its events through a commit that fails, but not the request of a call that was then never made', async () => {
  const stored: string[] = [];
  let isDown = true;
  async function run(_tenantId, work) {
    const events: { type: string }[] = [];
    await work({ rows: (_sql, parameters) => events.push(...JSON.parse(parameters[3])), withCommit: () => undefined });
    if (isDown) throw new Error('The disk is full.');
    stored.push(...events.map(({ type }) => type));
  }
  const scope = { tenantId: 't', conversationId: 'c', turnId: 'u' };
  const log = new LogWriter({ run } as never, scope, async () => undefined, new Mask([]));
  const reserve = () => log.write(() => log.addModelRequest({}, {}));

  log.add({ type: 'prompt', payload: 'Hello' });
  await expect(reserve()).rejects.toThrow('full');
  isDown = false;
  await reserve();
  log.close();
  expect(stored).toEqual(['prompt', 'model_request']);
});
