import openapiTS, { astToString } from 'openapi-typescript';
import { fromRoot } from '#launcher/checkout.js';

export const CLIENT_FILE = fromRoot('apps/admin/src/api/schema.generated.ts');

/** The console's types for the API of a running Workmate. */
export async function generateClient(url: string) {
  const document = await (await fetch(`${url}/api/v1/openapi.json`)).text();
  const types = await openapiTS(document, { defaultNonNullable: false, silent: true });
  return `// Made from /api/v1/openapi.json by "npm run client". Do not edit.\n${astToString(types, { formatOptions: { removeComments: true } })}`;
}
