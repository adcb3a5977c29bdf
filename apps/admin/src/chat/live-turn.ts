import { createParser } from 'eventsource-parser';
import { useEffect, useState } from 'react';
import { ApiError, client, isPassing, refresh } from '../api/client';
import type { View } from '../api/types';

/** The server sends something every second, so a longer silence is a connection that has died without saying so. */
const SILENCE_MS = 8000;
const PAUSE_MS = 1000;

export interface Live {
  view?: View;
  /** What the agent has said since its last tool call. */
  text: string;
  isCutOff: boolean;
}

type Progress = { type: 'text'; text: string } | { type: 'tool'; id: string };

/** Each connection tells the turn from its beginning, so nothing has to be carried over. Resolves with whether the turn has ended. */
async function listen(id: string, left: AbortSignal, show: (live: Live) => void): Promise<boolean> {
  const silent = new AbortController();
  let deadline = setTimeout(() => silent.abort(), SILENCE_MS);
  const [live, tools] = [{ text: '', isCutOff: false } as Live, new Set<string>()];
  let [hasEnded, hasNews] = [false, true];
  const parser = createParser({
    onEvent({ event, data }) {
      [hasEnded, hasNews] = [hasEnded || event === 'turn', true];
      if (event === 'view') live.view = JSON.parse(data) as View;
      if (event !== 'progress') return;
      const progress = JSON.parse(data) as Progress;
      if (progress.type === 'text') live.text += progress.text;
      else if (tools.size < tools.add(progress.id).size) live.text = '';
    },
  });
  try {
    const signal = AbortSignal.any([left, silent.signal]);
    const { response } = await client.GET('/api/v1/turns/{id}/stream', {
      params: { path: { id }, query: { view: 'true' } },
      parseAs: 'stream',
      signal,
    });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
      clearTimeout(deadline);
      deadline = setTimeout(() => silent.abort(), SILENCE_MS);
      parser.feed(read.value);
      if (hasNews) show({ ...live });
      hasNews = false;
    }
    return hasEnded;
  } finally {
    clearTimeout(deadline);
  }
}

/** Follows a turn to its end, through any number of lost connections. */
export function useLiveTurn(id: string): Live {
  const [live, setLive] = useState<Live>({ text: '', isCutOff: false });
  useEffect(() => {
    const left = new AbortController();
    const isFinal = (error: unknown): boolean => error instanceof ApiError && !isPassing(error) && error.status < 500;
    void (async () => {
      while (!(await listen(id, left.signal, setLive).catch(isFinal))) {
        if (left.signal.aborted) return;
        setLive((last) => ({ ...last, isCutOff: true }));
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      }
      await refresh();
    })();
    return () => left.abort();
  }, [id]);
  return live;
}
