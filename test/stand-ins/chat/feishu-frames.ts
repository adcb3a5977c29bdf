// Feishu's long connection.
import protobuf from 'protobufjs';
import type { WebSocket } from 'ws';

export const CLIENT_CONFIG = { PingInterval: 10, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 };

const Frame = protobuf
  .parse(
    `syntax = "proto2";
     message Header { required string key = 1; required string value = 2; }
     message Frame {
       required uint64 SeqID = 1; required uint64 LogID = 2; required int32 service = 3; required int32 method = 4;
       repeated Header headers = 5; optional bytes payload = 8;
     }`,
  )
  .root.lookupType('Frame');

const frame = (method: number, headers: Record<string, string>, payload: Buffer) =>
  Frame.encode({
    SeqID: 0,
    LogID: 0,
    service: 7,
    method,
    headers: Object.entries(headers).map(([key, value]) => ({ key, value })),
    payload,
  }).finish();

export function greet(socket: WebSocket, onAck: (id: string, isOk: boolean, body: string) => void) {
  socket.on('message', (data: Buffer) => {
    const { method, headers, payload } = Frame.toObject(Frame.decode(data));
    if (method === 0) return socket.send(frame(0, { type: 'pong' }, Buffer.from(JSON.stringify(CLIENT_CONFIG))));
    const { code, data: answer = '' } = JSON.parse(Buffer.from(payload).toString());
    onAck(
      headers.find(({ key }) => key === 'message_id').value,
      code === 200,
      Buffer.from(answer, 'base64').toString(),
    );
  });
}

/** In two parts, as Feishu sends long events. */
export function sendEvent(socket: WebSocket, id: string, event: object) {
  const bytes = Buffer.from(JSON.stringify(event));
  for (const [seq, part] of [bytes.subarray(0, 100), bytes.subarray(100)].entries())
    socket.send(frame(1, { type: 'event', message_id: id, sum: '2', seq: String(seq), trace_id: id }, part));
}
