import { applyDecorators, createParamDecorator, StreamableFile } from '@nestjs/common';
import { ApiParam, ApiProduces } from '@nestjs/swagger';
import type { Request } from 'express';
import { notFound } from '#libs/foundation';
import type { FileContent } from '#libs/workspaces';

export const FilePath = createParamDecorator((_data, context) =>
  [context.switchToHttp().getRequest<Request>().params.path].flat().join('/'),
);

export const TakesPath = (): MethodDecorator =>
  ApiParam({ name: 'path', type: String, description: "The file's path; it may hold slashes" });

/** Never as a type that a browser would run, whatever an agent wrote. */
export const GivesFile = (): MethodDecorator => applyDecorators(TakesPath(), ApiProduces('application/octet-stream'));

export function download(file: FileContent | undefined): StreamableFile {
  if (!file) throw notFound('file');
  return new StreamableFile(file.bytes, { length: file.size, type: 'application/octet-stream' });
}
