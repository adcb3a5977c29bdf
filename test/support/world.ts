import type { ChatPlatform, Transport } from '../stand-ins/chat/platform.js';
import { ScriptedModel, type Step } from '../stand-ins/model/scripted-model.js';
import { Company } from './company.js';
import { Installation, type Sandbox } from './installation.js';
import { Office, STAND_INS } from './office.js';

/** An installation, a scripted model and the chat platforms' stand-ins, which last for the enclosing `describe`. */
export function useWorld(sandbox: Sandbox, env: (folder: string) => NodeJS.ProcessEnv = () => ({})) {
  const world = {
    installation: undefined as unknown as Installation,
    model: undefined as unknown as ScriptedModel,
    company: (options?: Record<string, unknown>) => Company.create(world.installation, world.model, options),
    platforms: {} as Record<keyof typeof STAND_INS, ChatPlatform>,
    /** In a company of its own. */
    async office(platform: keyof typeof STAND_INS, transport: Transport, options?: Parameters<typeof Office.open>[4]) {
      return Office.open(world.platforms[platform], world.model, await world.company(), transport, options);
    },
    script: (...steps: Step[]) => world.model.script(...steps),
  };
  beforeAll(async () => {
    world.model = await ScriptedModel.start();
    world.platforms = {
      feishu: await new STAND_INS.feishu().start(),
      slack: await new STAND_INS.slack().start(),
      discord: await new STAND_INS.discord().start(),
    };
    world.installation = new Installation(sandbox);
    world.installation.env = env(world.installation.folder);
    await world.installation.start();
  }, 600_000);
  afterAll(async () => {
    world.model.stop();
    await world.installation.remove();
    for (const platform of Object.values(world.platforms)) platform.stop();
  });
  return world;
}
