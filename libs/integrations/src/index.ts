import { DatabasesAndForges1799100003000 } from './migrations/databases-and-forges.js';
import { Integrations1798600102000 } from './migrations/integrations.js';

export const integrationsMigrations = [Integrations1798600102000, DatabasesAndForges1799100003000];

export { PullRequests } from './forges/pull-requests.js';
export { readDocumentTool } from './documents/read-document.js';
export type { Borrower } from './keyring.js';
export { AuthName, Description, IntegrationSlug, IntegrationUrl, Secret } from './fields.js';
export {
  Auth,
  type GrantedIntegration,
  innerUrlOf,
  type Integration,
  IntegrationKind,
  integrationsOf,
  Policy,
} from './integration.js';
export { Integrations } from './integrations.js';
export { IntegrationsModule } from './integrations.module.js';
export { Lender, type Loan } from './lender.js';
