export type EventType =
  | 'turn_started'
  | 'session_replaced'
  | 'desk_ready'
  | 'agent_started'
  | 'prompt'
  | 'answered'
  | 'files_seen'
  | 'agent_update'
  | 'permission'
  | 'question_asked'
  | 'question_settled'
  | 'tool_call'
  | 'model_request'
  | 'model_response'
  | 'agent_exited'
  | 'turn_ended'
  | 'memory_reviewed'
  | 'session_renewed'
  | 'replayed';

/** Ids, hashes, counts and codes. Anything that a person, an agent or a model wrote belongs in the payload. */
export type EventData = Record<string, string | number | boolean | null | Record<string, string | number>>;

export interface NewEvent {
  type: EventType;
  data?: EventData;
  payload?: unknown;
}

export interface LoggedEvent {
  id: string;
  type: EventType;
  /** What the agent reports is its own word, and never decides bills, retries or rights. */
  source: 'workmate' | 'agent';
  at: Date;
  data: EventData;
  payload?: unknown;
}

export interface LogScope {
  tenantId: string;
  conversationId: string;
  turnId: string;
}
