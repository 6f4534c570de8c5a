// All that is kept in Redis. Nothing there is the only copy, and all of it expires.
//
//   maxmargin:jobs:*        BullMQ's queue, for all runs. A job in it is only a ticket, for BullMQ carries JSON
//   maxmargin:run:RUN       a hash of the run's jobs and shared values, as bytes; the run is open while it exists
//   maxmargin:inbox:RUN     a list of what workers have to tell the run's coordinator
//
// The scripts read and tidy BullMQ's keys themselves. Its own check for stalled jobs writes keys even when idle, and
// it has no way to withdraw a job that a worker holds.

import type { Redis } from 'ioredis';
import { LimitError } from '../../bindings/errors';
import type { Outcome } from '../parallel/wire';

export const PREFIX = 'maxmargin';
export const QUEUE = 'jobs';
/** How often coordinators and workers look for what has gone missing. */
export const TICK_MILLISECONDS = 500;
/** How long keys outlive the last sign of their coordinator. */
const LIFE_MILLISECONDS = 20_000;
/** Redis takes no string above 512 MB. */
const MAX_BYTES = 500 * 2 ** 20;

/** The same in every release, so that any worker can tell that it is of another. */
export interface Ticket {
  readonly version: string;
  readonly run: string;
  readonly id: number;
}

export type Letter =
  | { readonly id: number; readonly outcome: Outcome }
  | { readonly id: number; readonly note: unknown }
  | { readonly need: string };

/** Starts a letter that is plain text: why a worker refuses the run. It too is the same in every release. */
export const REFUSAL = 'refused: ';

export const ticketId = (run: string, id: number): string => `${run}-${id}`;
export const jobField = (id: number): string => `job ${id}`;
export const valueField = (key: string): string => `value ${key}`;

/** Each worker subscribes to a channel that starts with this and ends with its count of threads. That takes no key. */
export const workerChannel = (database: number): string => `${PREFIX}:worker:${database}:`;

const PRELUDE = `
local call, queue, life = redis.call, '${PREFIX}:${QUEUE}:', ${LIFE_MILLISECONDS}
local queueKeys = { 'wait', 'active', 'marker', 'meta', 'id', 'events' }
local run, inbox = KEYS[1], KEYS[2]
local function prolongQueue()
  for _, name in ipairs(queueKeys) do call('PEXPIRE', queue .. name, life) end
end
local function withdraw(id)
  call('LREM', queue .. 'wait', 0, id)
  call('LREM', queue .. 'active', 0, id)
  call('DEL', queue .. id, queue .. id .. ':lock')
end
local function sweep()
  for _, name in ipairs({ 'wait', 'active' }) do
    for _, id in ipairs(call('LRANGE', queue .. name, 0, -1)) do
      if call('EXISTS', queue .. id) == 1 then return end
    end
  end
  for _, name in ipairs(queueKeys) do call('DEL', queue .. name) end
end
`;

const SCRIPTS = {
  put: `
    call('HSET', run, ARGV[1], ARGV[2])
    call('PEXPIRE', run, life)`,
  prolong: `
    call('PEXPIRE', queue .. ARGV[1], life)
    prolongQueue()`,
  audit: `
    local wasOpen = 1 - call('HSETNX', run, 'open', 1)
    call('PEXPIRE', run, life)
    call('PEXPIRE', inbox, life)
    prolongQueue()
    local sound, working, missing = {}, call('LLEN', inbox), {}
    local hasMail = working > 0
    for _, id in ipairs(call('LRANGE', queue .. 'wait', 0, -1)) do sound[id] = true end
    for _, id in ipairs(call('LRANGE', queue .. 'active', 0, -1)) do
      sound[id] = call('EXISTS', queue .. id .. ':lock') == 1
      if sound[id] then working = working + 1 end
    end
    for _, id in ipairs(ARGV) do
      local isThere = call('PEXPIRE', queue .. id, life) == 1 and sound[id]
      if not isThere and not hasMail then table.insert(missing, id) end
    end
    return { wasOpen, working, missing }`,
  withdraw: 'withdraw(ARGV[1])',
  close: `
    for _, id in ipairs(ARGV) do withdraw(id) end
    call('DEL', run, inbox)
    sweep()`,
  sweep: 'sweep()',
  take: `
    prolongQueue()
    return call('HGET', run, ARGV[1])`,
  post: `
    if call('EXISTS', run) == 0 then return end
    for i = 2, #ARGV, 2 do call('HSET', run, ARGV[i], ARGV[i + 1]) end
    call('RPUSH', inbox, ARGV[1])
    call('PEXPIRE', inbox, call('PTTL', run))`,
};

type Argument = string | Buffer;

function sendable(bytes: Uint8Array): Buffer {
  if (bytes.length <= MAX_BYTES) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const megabytes = Math.ceil(bytes.length / 2 ** 20);
  throw new LimitError(
    `Redis takes at most 500 MB in one piece, and this has ${megabytes}; use less data, or threads()`,
  );
}

interface Audit {
  /** If not, Redis has lost the run's values. */
  readonly wasOpen: boolean;
  /** Whether any worker is at work, for this run or another. */
  readonly isMoving: boolean;
  /** The tickets that neither wait nor are held by a living worker. */
  readonly missing: readonly string[];
}

/** The keys of one run. */
export class Store {
  readonly #keys: readonly [run: string, inbox: string];

  constructor(
    private readonly redis: Redis,
    run: string,
  ) {
    this.#keys = [`${PREFIX}:run:${run}`, `${PREFIX}:inbox:${run}`];
  }

  // For the coordinator.

  async put(field: string, bytes: Uint8Array): Promise<void> {
    await this.#run('put', field, sendable(bytes));
  }

  async drop(field: string): Promise<void> {
    await this.redis.hdel(this.#keys[0], field);
  }

  /** Makes a new ticket expire, as BullMQ's keys do not by themselves. */
  async prolong(ticket: string): Promise<void> {
    await this.#run('prolong', ticket);
  }

  /** Keeps the run and these tickets from expiring, and says what has become of them. */
  async audit(tickets: readonly string[]): Promise<Audit> {
    const [wasOpen, working, missing] = (await this.#run('audit', ...tickets)) as [number, number, Buffer[]];
    return { wasOpen: wasOpen === 1, isMoving: working > 0, missing: missing.map(String) };
  }

  async withdraw(ticket: string): Promise<void> {
    await this.#run('withdraw', ticket);
  }

  /** Waits a while for a letter. It blocks `listener`, which must be a connection of its own. */
  async nextLetter(listener: Redis): Promise<Buffer | undefined> {
    return (await listener.blpopBuffer(this.#keys[1], 5))?.[1];
  }

  /** Deletes the run with these tickets, and the queue unless another run has tickets in it. */
  async close(tickets: readonly string[]): Promise<void> {
    await this.#run('close', ...tickets);
  }

  // For workers.

  async take(id: number): Promise<Buffer | null> {
    return (await this.#run('take', jobField(id))) as Buffer | null;
  }

  get(field: string): Promise<Buffer | null> {
    return this.redis.hgetBuffer(this.#keys[0], field);
  }

  async has(field: string = 'open'): Promise<boolean> {
    return (await this.redis.hexists(this.#keys[0], field)) === 1;
  }

  /** Sends a letter, and stores the values that a task shared, unless the run is over. */
  async post(letter: Uint8Array, values: readonly (readonly [string, Uint8Array])[] = []): Promise<void> {
    const fields = values.flatMap(([key, bytes]) => [valueField(key), sendable(bytes)]);
    await this.#run('post', sendable(letter), ...fields);
  }

  /** Deletes the queue's own keys if it is empty. */
  async sweep(): Promise<void> {
    await this.#run('sweep');
  }

  /** ioredis sends the text of a script once, and again if Redis has forgotten it. */
  #run(script: keyof typeof SCRIPTS, ...values: Argument[]): Promise<unknown> {
    const name = `maxmargin_${script}`;
    if (!(name in this.redis))
      this.redis.defineCommand(name, { numberOfKeys: 2, lua: PRELUDE + SCRIPTS[script] });
    const commands = this.redis as unknown as Record<string, (...values: Argument[]) => Promise<unknown>>;
    return commands[`${name}Buffer`](...this.#keys, ...values);
  }
}
