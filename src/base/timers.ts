/** The marks of the timers that Sinon, Vitest, Jest and node:test put in place of the runtime's. */
export const isFake = (timer: typeof setTimeout): boolean =>
  'clock' in timer || '_isMockFunction' in timer || timer.name.endsWith('createTimer');

const timerAtLoad = setTimeout;

let ownTurn: (() => Promise<void>) | undefined;

/** For a program that knows its runtime, and a way that does not wait a timer's millisecond. */
export function takeTurnsBy(turn: () => Promise<void>): void {
  ownTurn = turn;
}

/** Lets the event loop run. A faked timer would never fire, so without a real one only promises get a turn. */
export function nextTurn(): Promise<void> {
  if (ownTurn) return ownTurn();
  const timer = [timerAtLoad, setTimeout].find((candidate) => !isFake(candidate));
  return timer ? new Promise((resolve) => timer(resolve)) : Promise.resolve();
}
