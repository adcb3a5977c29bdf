import type { Integration } from '../api/types';
import { t } from '../language';

export const INTEGRATIONS = t('Integrations', '集成');

export const KINDS: Record<Integration['kind'], string> = {
  http: 'HTTP API',
  mcp: t('MCP server', 'MCP 服务器'),
  database: t('Database', '数据库'),
};

export const POLICIES: Record<Integration['policy'], string> = {
  allow: t('Allow', '允许'),
  ask: t('Ask', '先询问'),
  deny: t('Deny', '禁止'),
};

/** What an integration's own policy decides about. */
export const POLICY_SUBJECTS: Record<Integration['kind'], string> = {
  http: t('Requests that may change something', '可能改动数据的请求'),
  mcp: t('Tools with no rule of their own', '未单独设置的工具'),
  database: t('Queries', '查询'),
};

/** `named` is what `authName` means with it. */
export const AUTHS: Record<Integration['auth'], { label: string; named?: { label: string; placeholder: string } }> = {
  bearer: { label: t('Bearer token', 'Bearer 令牌') },
  header: {
    label: t('In a header', '放在请求头中'),
    named: { label: t('Header', '请求头名称'), placeholder: 'X-Api-Key' },
  },
  query: {
    label: t('In the query', '放在查询参数中'),
    named: { label: t('Parameter', '参数名称'), placeholder: 'api_key' },
  },
  basic: {
    label: t('User name and password', '用户名和密码'),
    named: { label: t('User name', '用户名'), placeholder: t('None, if the key is the user', '以密钥作用户名时留空') },
  },
  none: { label: t('None', '无需认证') },
};
