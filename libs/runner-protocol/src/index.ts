export { emptyFolder, unpackApproved } from './approved-copy.js';
export { integrationToolsPath, proxyEnvironment, TOOLS_NAME, TOOLS_PATH } from './gateway-addresses.js';
export { GatewayPort } from './gateway-port.js';
export { dialKeyed, keyedServer, LINK_KEY_VARIABLE } from './keyed-socket.js';
export { type Command, Link } from './link.js';
export {
  type Args,
  ATTACHMENTS_FOLDER,
  Launch,
  LOCAL_SERVERS_FOLDER,
  type Route,
  type Result,
  ROUTES,
  RunnerError,
  RunnerOptions,
} from './routes.js';
export { type Handlers, serveLink } from './serve-link.js';
export { isOpen, quiet } from './session.js';
export { CONNECTOR_PATH, CONNECTOR_PROTOCOL, FAREWELLS, Trunk } from './trunk.js';
