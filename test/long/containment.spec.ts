process.env.WORKMATE_TEST_SANDBOXES = 'bubblewrap';
await import('../e2e/containment.spec.js');
