export { createDriver, dockerAnswers, prepareSandboxes } from './choose-driver.js';
export type { Desk } from './desk.js';
export { removeFromDocker } from './docker-removal.js';
export { hostRuntimesFolder, type Place, type Programs, type Sandbox } from './driver.js';
export { Sandboxes, type Seat } from './sandboxes.js';
