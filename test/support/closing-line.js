import { DOCKER_NOT_RUN } from './machine.js';

export default class ClosingLine {
  onRunComplete(_contexts, { numPassedTests, numFailedTests, numRuntimeErrorTestSuites, numPendingTests }) {
    const skipped = numPendingTests > 0 ? `, ${numPendingTests} skipped` : '';
    // At exit, so that it comes after jest's own summary.
    process.once('exit', () => {
      if (process.env.WORKMATE_TEST_SANDBOXES === 'bubblewrap') console.log(DOCKER_NOT_RUN);
      console.log(`${numPassedTests} passed, ${numFailedTests + numRuntimeErrorTestSuites} failed${skipped}`);
    });
  }
}
