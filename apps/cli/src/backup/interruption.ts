const CLEAN_UP_MS = 10_000;

/** Lets a command clean up after a signal, and ends it if it does not. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => {
      controller.abort(new Error('It was interrupted.'));
      setTimeout(() => process.exit(1), CLEAN_UP_MS).unref();
    });
  return controller.signal;
}
