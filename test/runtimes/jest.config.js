import config from '../../jest.config.js';

export default {
  ...config,
  rootDir: '../..',
  roots: ['<rootDir>/test/runtimes'],
  testPathIgnorePatterns: [],
  testTimeout: 300_000,
};
