import type { WebSocket } from 'ws';
import { type App, randomId } from './platform.js';

export const INTENTS = {
  guilds: 1 << 0,
  guildMessages: 1 << 9,
  guildReactions: 1 << 10,
  directMessages: 1 << 12,
  directReactions: 1 << 13,
  messageContent: 1 << 15,
};
/** Members and presences, which no app here has been granted. */
const PRIVILEGED = (1 << 1) | (1 << 8);
const BETWEEN_IDENTIFIES_MS = 5000;

export interface Dispatch {
  t: string;
  d;
}

interface Session {
  id: string;
  intents: number;
  sent: Dispatch[];
  socket: WebSocket;
}

/** What the gateway knows of an app. */
export class Line {
  session: Session | undefined;
  identifies = 0;
  resumes = 0;
  identifiedAt = 0;
  sessionsLeft = 1000;
  heartbeatMs = 41_250;
  hasMessageContent = true;
  /** In the place of the gateway's own address. */
  resumeUrl: string | undefined;
}

function intentFor({ t, d }: Dispatch) {
  if (t.startsWith('MESSAGE_REACTION')) return d.guild_id ? INTENTS.guildReactions : INTENTS.directReactions;
  if (t.startsWith('MESSAGE_')) return d.guild_id ? INTENTS.guildMessages : INTENTS.directMessages;
  return /^(GUILD|CHANNEL|THREAD)_/.test(t) ? INTENTS.guilds : 0;
}

/** Discord's gateway: sessions that number their events, and replay them on a resume. */
export class Gateway {
  private readonly lines = new Map<App, Line>();

  /** `greeting` is what a new session is told first. */
  constructor(private readonly greeting: (app: App, sessionId: string) => Dispatch[]) {}

  lineOf(app: App) {
    if (!this.lines.has(app)) this.lines.set(app, new Line());
    return this.lines.get(app) as Line;
  }

  serve(app: App, socket: WebSocket, token: string) {
    const line = this.lineOf(app);
    const send = (frame: object) => socket.send(JSON.stringify(frame));
    socket.on('close', (code) => {
      if (code <= 1001 && line.session?.socket === socket) line.session = undefined;
    });
    socket.on('message', (data: Buffer) => {
      const { op, d } = JSON.parse(data.toString());
      if (op === 1) return send({ op: 11 });
      if (op !== 2 && op !== 6) return socket.close(4001);
      if (d.token !== token || app.isRevoked) return socket.close(4004);
      if (op === 6) {
        const { session } = line;
        if (!session || session.id !== d.session_id) return send({ op: 9, d: false });
        line.resumes++;
        session.socket = socket;
        for (const [index, event] of session.sent.entries())
          if (index >= d.seq) send({ op: 0, s: index + 1, ...event });
        return void this.dispatch(app, { t: 'RESUMED', d: {} });
      }
      if (d.intents & PRIVILEGED || (d.intents & INTENTS.messageContent && !line.hasMessageContent))
        return socket.close(4014);
      if (Date.now() - line.identifiedAt < BETWEEN_IDENTIFIES_MS) return send({ op: 9, d: false });
      Object.assign(line, { identifies: line.identifies + 1, identifiedAt: Date.now() });
      if (--line.sessionsLeft < 0) app.isRevoked = true;
      line.session = { id: randomId(''), intents: d.intents, sent: [], socket };
      for (const event of this.greeting(app, line.session.id)) this.dispatch(app, event);
    });
    send({ op: 10, d: { heartbeat_interval: line.heartbeatMs } });
  }

  /** False if it could not go out now. A session keeps it all the same. */
  dispatch(app: App, event: Dispatch) {
    const { session } = this.lineOf(app);
    const intent = intentFor(event);
    if (!session || (session.intents & intent) !== intent) return false;
    const isBlind = event.d?.guild_id && event.d.content && !(session.intents & INTENTS.messageContent);
    const shown = isBlind ? { ...event, d: { ...event.d, content: '' } } : event;
    const s = session.sent.push(shown);
    if (!app.sockets.has(session.socket)) return false;
    session.socket.send(JSON.stringify({ op: 0, s, ...shown }));
    return true;
  }
}
