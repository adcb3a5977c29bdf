import type { WireApiName } from '../provider.entity.js';
import { anthropic } from './anthropic.js';
import { openAiChat } from './openai-chat.js';
import { openAiResponses } from './openai-responses.js';
import type { WireApi } from './wire-api.js';

export const WIRE_APIS: Record<WireApiName, WireApi> = {
  'openai-chat': openAiChat,
  'openai-responses': openAiResponses,
  anthropic,
};
