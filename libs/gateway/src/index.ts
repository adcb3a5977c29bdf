import { Egress1798600101000 } from './migrations/egress.js';

export const gatewayMigrations = [Egress1798600101000];

export {
  type ConnectionRecord,
  type NewConnection,
  Objection,
  Outcome as ConnectionOutcome,
  Permit,
} from './egress/connection-log.js';
export { Egress } from './egress/egress.js';
export { EgressModule } from './egress/egress.module.js';
export type { Leave } from './egress/host-gate.js';
export { type Destination, HostList } from './egress/hosts.js';
export { HOST_PRESETS, PresetName } from './egress/presets.js';
export {
  bodyOf,
  type Bytes,
  endToEnd,
  type HeaderMap,
  passBack,
  type Reply,
  send,
  whileAwaited,
} from './egress/relay.js';
export { type HostRules, hostRulesOf, listedHosts } from './egress/rules.js';
export { type Meter, type Traffic, unreachable } from './egress/traffic.js';
export { Gateway } from './gateway.js';
export { GatewayModule } from './gateway.module.js';
export { readToolRequest, serveMcp } from './mcp-endpoint.js';
export { INTEGRATIONS_DOMAIN } from './proxy-requests.js';
export { ModelProxy, type ServedModel } from './model-proxy.js';
export { type AgentTool, listed, ListedTool } from './tool-server.js';
export { TOOLS_NAME, TOOLS_PATH } from '#libs/runner-protocol';
export { type Outside, TurnGateway } from './turn-gateway.js';
