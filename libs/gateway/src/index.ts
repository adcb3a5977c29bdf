export { Gateway } from './gateway.js';
export { GatewayModule } from './gateway.module.js';
export type { TurnGateway } from './turn-gateway.js';
