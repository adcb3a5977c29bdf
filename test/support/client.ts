/** Calls the API with one token. */
export class Client {
  constructor(
    readonly server: { url: string },
    readonly token: string | undefined,
  ) {}

  /** A path that starts with `//` is taken from the root, and any other from `/api/v1`. */
  async request(method: string, path: string, body?: unknown) {
    const isForm = body instanceof FormData;
    const isRaw = isForm || typeof body === 'string' || Buffer.isBuffer(body);
    const response = await fetch(this.server.url + (path.startsWith('//') ? path.slice(1) : `/api/v1${path}`), {
      method,
      headers: {
        ...(!isForm && { 'content-type': 'application/json' }),
        ...(this.token && { authorization: `Bearer ${this.token}` }),
      },
      body: isRaw ? (body as string) : JSON.stringify(body),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const type = response.headers.get('content-type') ?? '';
    return {
      status: response.status,
      type,
      bytes,
      body: /json(?!l)/.test(type) ? JSON.parse(bytes.toString()) : bytes.toString(),
    };
  }

  /** The body of an answer that has to be a success. */
  async ok(method: string, path: string, body?: unknown) {
    const answer = await this.request(method, path, body);
    if (answer.status >= 300)
      throw new Error(`${method} ${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  get = (path: string) => this.ok('GET', path);
  post = (path: string, body: unknown = {}) => this.ok('POST', path, body);
  patch = (path: string, body: unknown) => this.ok('PATCH', path, body);

  /** Resolves with the turn's id. */
  async send(bot: string, text: string, fields: object = {}): Promise<string> {
    return (await this.post(`/bots/${bot}/messages`, { room: 'main', text, ...fields })).turnId;
  }

  outcome(turnId: string) {
    return this.get(`/turns/${turnId}?wait=100`);
  }

  async ask(bot: string, text: string, fields: object = {}) {
    return this.outcome(await this.send(bot, text, fields));
  }

  /** Resolves when it has ended. */
  async replay(turnId: string, fields: object = {}) {
    return this.get(`/replays/${(await this.post(`/turns/${turnId}/replays`, fields)).id}?wait=600`);
  }

  async approvals() {
    return (await this.get('/approvals?status=open')).items;
  }

  async events(turnId: string, type?: string) {
    const { items } = await this.get(`/turns/${turnId}/events?limit=1000`);
    return items.filter((event) => !type || event.type === type);
  }

  /** Without the calls that Workmate makes itself. */
  async agentCalls(turnId: string, type: 'model_request' | 'model_response') {
    return (await this.events(turnId, type)).filter(({ data }) => data.purpose === 'turn');
  }

  /** What the bot or Workmate has said in a direct chat. */
  async outcomesIn(bot: string, room = 'main') {
    const { items } = await this.get(`/bots/${bot}/messages?limit=1000&room=${encodeURIComponent(room)}`);
    return items.filter(({ kind }) => kind === 'reply' || kind === 'notice');
  }
}
