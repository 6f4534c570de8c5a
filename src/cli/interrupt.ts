import { EXIT } from './failure';

/** Under npx or `npm run`, one Ctrl-C arrives twice: from the terminal and again from npm. */
const ECHO_MILLISECONDS = 200;

interface Interrupt {
  readonly requested: boolean;
  /** Gives Ctrl-C its usual meaning back. */
  release(): void;
}

/** Makes the first Ctrl-C a request to stop, and the second the end of the process. */
export function catchInterrupt(onRequest: () => void): Interrupt {
  let requestedAt: number | undefined;
  const listener = (): void => {
    if (requestedAt === undefined) {
      requestedAt = performance.now();
      onRequest();
    } else if (performance.now() - requestedAt > ECHO_MILLISECONDS) {
      process.exit(EXIT.interrupted);
    }
  };
  process.on('SIGINT', listener);
  return {
    get requested(): boolean {
      return requestedAt !== undefined;
    },
    release(): void {
      // After a request the listener stays, or a late echo would end the process while it saves.
      if (requestedAt === undefined) process.off('SIGINT', listener);
    },
  };
}
