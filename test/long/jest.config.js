import config from '../../jest.config.js';

export default {
  ...config,
  rootDir: '../..',
  roots: ['<rootDir>/test/long'],
  testPathIgnorePatterns: [],
  maxWorkers: 2,
  testTimeout: 1_200_000,
};
