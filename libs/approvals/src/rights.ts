/** Someone who answers a question, or controls a turn's work. */
export interface Decider {
  memberId: string;
  name: string;
  /** In a chat, where one member's token may speak for many people. */
  authorKey?: string;
  /** Whether they are a maintainer of the bot. Admins and owners are. */
  maintains: boolean;
}

interface Requested {
  requesterId: string;
  authorKey: string;
}

export function isRequester(decider: Decider, { requesterId, authorKey }: Requested): boolean {
  return decider.authorKey ? decider.authorKey === authorKey : decider.memberId === requesterId;
}

export function mayAnswer(
  decider: Decider,
  question: Requested & { kind: 'permission' | 'protected' | 'choice'; isRequestersAlone?: boolean },
): boolean {
  const [isOwn, { maintains }] = [isRequester(decider, question), decider];
  if (question.isRequestersAlone) return isOwn;
  return { permission: isOwn || maintains, protected: maintains, choice: isOwn }[question.kind];
}
