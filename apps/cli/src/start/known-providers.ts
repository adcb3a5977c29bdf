import type { Model, WireApiName } from '#libs/models';

export interface KnownProvider {
  title: string;
  slug: string;
  keyVariable: string;
  api: WireApiName;
  baseUrl(env: NodeJS.ProcessEnv): string;
  model: Model;
}

/**
 * List prices in US dollars, from the models.dev catalogue in OpenCode 1.19.5.
 * Where a price rises past some size of context, the window here ends below that.
 */
export const KNOWN_PROVIDERS: KnownProvider[] = [
  {
    title: 'OpenAI',
    slug: 'openai',
    keyVariable: 'OPENAI_API_KEY',
    api: 'openai-responses',
    baseUrl: (env) => env.OPENAI_BASE_URL || 'https://api.openai.com/v1',
    model: {
      id: 'gpt-6.1-sol',
      contextTokens: 272_000,
      maxOutputTokens: 32_000,
      price: { input: '2', output: '10', cacheRead: '0.1', cacheWrite: '2.5' },
    },
  },
  {
    title: 'Anthropic',
    slug: 'anthropic',
    keyVariable: 'ANTHROPIC_API_KEY',
    api: 'anthropic',
    // Anthropic's own tools take this variable without the version.
    baseUrl: (env) => (env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com').replace(/(\/v1)?\/*$/, '/v1'),
    model: {
      id: 'claude-sonnet-5-5',
      contextTokens: 1_000_000,
      maxOutputTokens: 32_000,
      price: { input: '2', output: '10', cacheRead: '0.1', cacheWrite: '2.5' },
    },
  },
  {
    title: 'DeepSeek',
    slug: 'deepseek',
    keyVariable: 'DEEPSEEK_API_KEY',
    api: 'openai-chat',
    baseUrl: (env) => env.DEEPSEEK_BASE_URL || 'https://api.deepseek.com/v1',
    model: {
      id: 'deepseek-flash',
      contextTokens: 1_000_000,
      maxOutputTokens: 32_000,
      price: { input: '0.15', output: '0.6', cacheRead: '0.003' },
    },
  },
];
