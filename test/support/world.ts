import { ScriptedModel, type Step } from '../stand-ins/model/scripted-model.js';
import { Company } from './company.js';
import { Installation, type Sandbox } from './installation.js';

/** An installation and a scripted model that last for the enclosing `describe`. */
export function useWorld(sandbox: Sandbox, env: (folder: string) => NodeJS.ProcessEnv = () => ({})) {
  const world = {
    installation: undefined as unknown as Installation,
    model: undefined as unknown as ScriptedModel,
    company: (options?: Record<string, unknown>) => Company.create(world.installation, world.model, options),
    script: (...steps: Step[]) => world.model.script(...steps),
  };
  beforeAll(async () => {
    world.model = await ScriptedModel.start();
    world.installation = new Installation(sandbox);
    world.installation.env = env(world.installation.folder);
    await world.installation.start();
  }, 600_000);
  afterAll(async () => {
    world.model.stop();
    await world.installation.remove();
  });
  return world;
}
