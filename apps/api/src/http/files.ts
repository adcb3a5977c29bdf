import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { applyDecorators, createParamDecorator, StreamableFile } from '@nestjs/common';
import { ApiParam, ApiProduces } from '@nestjs/swagger';
import type { Request, Response } from 'express';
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

/** For a file that is made as it is sent. If making it fails, the connection breaks, so that a part never looks like the whole. */
export async function sendAsMade(response: Response, name: string, type: string, content: Readable): Promise<void> {
  response.attachment(name).type(type).set('cache-control', 'no-store');
  await pipeline(content, response).catch((error: NodeJS.ErrnoException) => {
    // The caller has left.
    if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  });
}
