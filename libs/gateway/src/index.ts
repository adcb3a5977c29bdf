export { Gateway } from './gateway.js';
export { GatewayModule } from './gateway.module.js';
export { type AgentTool, TOOLS_NAME, TOOLS_PATH } from './tool-server.js';
export type { TurnGateway } from './turn-gateway.js';
