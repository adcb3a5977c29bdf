export { bestSandbox, createDriver, dockerAnswers, prepareSandboxes, runsOnHost } from './choose-driver.js';
export type { Desk, Job } from './desk.js';
export { removeFromDocker } from './docker-removal.js';
export { hostRuntimesFolder, type Place, type Programs, type Sandbox, TOOLBOX_FILES } from './driver.js';
export { Sandboxes, type Seat } from './sandboxes.js';
