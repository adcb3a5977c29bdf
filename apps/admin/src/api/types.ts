import type { components, paths } from './schema.generated';

type Schemas = components['schemas'];
type Json<Described> = Described extends { content: { 'application/json': infer Content } } ? Content : never;

export type Got<Path extends keyof paths> = paths[Path]['get'] extends { responses: { 200: infer Answer } }
  ? Json<Answer>
  : never;
export type ItemOf<Path extends keyof paths> = Got<Path> extends { items: (infer Item)[] } ? Item : never;
export type Sent<Path extends keyof paths, Method extends 'post' | 'patch'> = paths[Path][Method] extends {
  requestBody: infer Body;
}
  ? Json<Body>
  : never;

export type Attachment = Schemas['Attachment'];
export type Bot = Schemas['Bot'];
export type Channel = Schemas['Channel'];
export type Check = Schemas['Check'];
export type Conversation = Schemas['Conversation'];
export type Entry = Schemas['Entry'];
export type Goal = Schemas['Goal'];
export type Integration = Schemas['Integration'];
export type Invoice = Schemas['Invoice'];
export type Member = Schemas['Member'];
export type Message = Schemas['TranscriptMessage'];
export type Offer = Schemas['Offer'];
export type Proposal = Schemas['Proposal'];
export type Provider = Schemas['Provider'];
export type Replay = Schemas['Replay'];
export type Turn = Schemas['TurnRecord'];
export type View = Schemas['View'];
export type Workspace = Schemas['Workspace'];
export type Question = Turn['questions'][number];
