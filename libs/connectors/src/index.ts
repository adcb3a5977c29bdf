import { Connectors1799000001000 } from './migrations/connectors.js';

export const connectorsMigrations = [Connectors1799000001000];

export type { Connector } from './connector.js';
export { Connectors, type Pairing } from './connectors.js';
export { ConnectorsModule, SwitchboardModule } from './connectors.module.js';
