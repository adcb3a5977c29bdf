export default function tearDown() {
  globalThis.releaseMachine();
}
