import { readFileSync } from 'node:fs';
import { applyDecorators, HttpCode, type INestApplication, SerializeOptions } from '@nestjs/common';
import { ApiOperation, ApiResponse, DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { z } from 'zod';
import { packageFile } from '#libs/foundation';
import { Problem } from './problems.js';

/** Describes a route. Its answer is passed through `schema`, so a field that is not named there never leaves the server. */
export function Answers(summary: string, status: number, schema?: z.ZodType): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, description: summary, standardSchema: schema }),
    ApiResponse({ status: 'default', description: 'A problem', standardSchema: Problem }),
    SerializeOptions({ schema }),
  );
}

/** `otherPaths` are those that no controller serves. */
export function serveOpenApi(app: INestApplication, otherPaths: OpenAPIObject['paths']): void {
  const { version } = z
    .object({ version: z.string() })
    .parse(JSON.parse(readFileSync(packageFile('package.json'), 'utf8')));
  const description = new DocumentBuilder()
    .setTitle('Workmate')
    .setVersion(version)
    .addBearerAuth({ type: 'http', description: "A member's token, which decides the tenant" }, 'member')
    .addBearerAuth({ type: 'http', description: "The operator's token" }, 'operator')
    .build();
  const document = (): OpenAPIObject => {
    const described = SwaggerModule.createDocument(app, description);
    return { ...described, paths: { ...described.paths, ...otherPaths } };
  };
  SwaggerModule.setup('api/v1', app, document, {
    ui: false,
    raw: ['json'],
    jsonDocumentUrl: 'api/v1/openapi.json',
  });
}
