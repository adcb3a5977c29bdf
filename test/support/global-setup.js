import { prepareMachine } from './machine.js';

export default async function setUp() {
  globalThis.releaseMachine = await prepareMachine();
}
