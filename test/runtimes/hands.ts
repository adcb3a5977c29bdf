import { type Reply, use } from '../stand-ins/model/scripted-model.js';

/** How a model calls each runtime's tools. */
export interface Hands {
  shell(command: string): Reply;
  write(path: string, content: string): Reply;
  /** One of Workmate's own. */
  tool(name: string, input: object): Reply;
  plan?(step: string): Reply;
}

const description = 'Do the work';

export const HANDS: Record<string, Hands> = {
  opencode: {
    shell: (command) => use('bash', { command, description }),
    write: (filePath, content) => use('write', { filePath, content }),
    tool: (name, input) => use(`workmate_${name}`, input),
    plan: (content) => use('todowrite', { todos: [{ content, status: 'pending', priority: 'high' }] }),
  },
  pi: {
    shell: (command) => use('bash', { command }),
    write: (path, content) => use('write', { path, content }),
    tool: (name, input) => use(`mcp__workmate__${name}`, input),
  },
  'claude-code': {
    shell: (command) => use('Bash', { command, description }),
    write: (file_path, content) => use('Write', { file_path, content }),
    tool: (name, input) => use(`mcp__workmate__${name}`, input),
    plan: (subject) => use('TaskCreate', { subject, description }),
  },
  codex: {
    shell: (cmd) => use('exec_command', { cmd }),
    write: (path, content) =>
      use('exec_command', {
        cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\nEND`,
      }),
    tool: (name, input) => ({ tool: { name, input, namespace: 'mcp__workmate' } }),
    plan: (step) => use('update_plan', { plan: [{ step, status: 'pending' }] }),
  },
  copilot: {
    shell: (command) => use('bash', { command, description }),
    write: (path, file_text) => use('create', { path, file_text }),
    tool: (name, input) => use(`workmate-${name}`, input),
  },
  openclaw: {
    shell: (command) => use('exec', { command }),
    write: (path, content) => use('write', { path, content }),
    tool: (name, input) => use(`workmate__${name}`, input),
  },
};
