import { Integrations1798600102000 } from './migrations/integrations.js';

export const integrationsMigrations = [Integrations1798600102000];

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
