import { Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';

export const GivesCsv = (): MethodDecorator => ApiProduces('text/csv');

export function csvDownload(name: string, text: string | AsyncIterable<string>): StreamableFile {
  return new StreamableFile(Readable.from(text), {
    type: 'text/csv; charset=utf-8',
    disposition: `attachment; filename="${name}.csv"`,
  });
}
