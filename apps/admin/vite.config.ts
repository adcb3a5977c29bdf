import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';

/** The API serves these as they are, and compresses nothing itself. */
const precompress: Plugin = {
  name: 'precompress',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      for (const file of Object.values(bundle).filter(({ fileName }) => /\.(js|css)$/.test(fileName))) {
        const content = file.type === 'chunk' ? file.code : file.source;
        const brotli = brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
        this.emitFile({ type: 'asset', fileName: `${file.fileName}.br`, source: brotli });
        this.emitFile({ type: 'asset', fileName: `${file.fileName}.gz`, source: gzipSync(content, { level: 9 }) });
      }
    },
  },
};

export default defineConfig({
  plugins: [precompress],
  html: { cspNonce: '__NONCE__' },
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // "use client" means nothing where nothing is rendered on a server.
    rolldownOptions: {
      onLog: (level, log, usual) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : usual(level, log)),
    },
  },
  server: { proxy: { '/api': process.env.WORKMATE_URL ?? 'http://127.0.0.1:7420' } },
});
