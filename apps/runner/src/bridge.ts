// Joins an exec stream to the runner's socket. The runner is the container's main process, so that it outlives links.
import { connect } from 'node:net';

const GIVE_UP_AT = Date.now() + 30_000;

function join(path: string): void {
  const socket = connect(path);
  const retry = (): void => {
    if (Date.now() > GIVE_UP_AT) process.exit(1);
    setTimeout(join, 15, path);
  };
  socket.once('error', retry).once('connect', () => {
    socket.off('error', retry).once('close', () => process.stdout.write('', () => process.exit(0)));
    process.stdin.pipe(socket).pipe(process.stdout);
  });
}

join(process.argv[2] ?? '');
