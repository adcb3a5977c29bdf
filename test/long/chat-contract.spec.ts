process.env.WORKMATE_TEST_OTHER_PLATFORMS = 'true';
await import('../e2e/chat-contract.spec.js');
