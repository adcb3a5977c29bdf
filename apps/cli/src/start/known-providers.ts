/** A preset whose key people often have in their environment. */
export interface KnownProvider {
  title: string;
  slug: string;
  keyVariable: string;
  /** Where the environment points its maker's own tools elsewhere. */
  baseUrl(env: NodeJS.ProcessEnv): string | undefined;
}

export const KNOWN_PROVIDERS: KnownProvider[] = [
  { title: 'OpenAI', slug: 'openai', keyVariable: 'OPENAI_API_KEY', baseUrl: (env) => env.OPENAI_BASE_URL },
  {
    title: 'Anthropic',
    slug: 'anthropic',
    keyVariable: 'ANTHROPIC_API_KEY',
    // Anthropic's own tools take this variable without the version.
    baseUrl: (env) => env.ANTHROPIC_BASE_URL && env.ANTHROPIC_BASE_URL.replace(/(\/v1)?\/*$/, '/v1'),
  },
  { title: 'DeepSeek', slug: 'deepseek', keyVariable: 'DEEPSEEK_API_KEY', baseUrl: (env) => env.DEEPSEEK_BASE_URL },
];
