/** Options for ioredis, of which these are the usual ones. */
export interface RedisOptions {
  readonly host?: string;
  readonly port?: number;
  readonly db?: number;
  readonly username?: string;
  readonly password?: string;
  readonly tls?: object;
}

/**
 * A URL, `redis://[[user]:password@]host[:port][/database]` or `rediss://…` for TLS; options for ioredis; or a client
 * of it, whose options are used for connections of our own.
 */
export type Connection =
  string | (RedisOptions & Readonly<Record<string, unknown>>) | RedisOptions | { readonly options: object };

/** The options of `bullmq()`. */
export interface BullmqOptions {
  /** The Redis server that holds the queue. */
  readonly connection: Connection;
  /**
   * How many milliseconds a run waits for a worker, or for Redis to come back, before it fails. The default is 10,000
   * at the start of a run and 60,000 later.
   */
  readonly timeout?: number;
}

/** The options of `startWorker`. */
export interface WorkerOptions {
  /** The Redis server that holds the queue. */
  readonly connection: Connection;
  /** How many jobs it does at once, each on a thread. The default is the number of cores. */
  readonly threads?: number;
  /** Gets a line when the worker is ready, loses or regains Redis, or refuses a job. */
  readonly log?: (line: string) => void;
}

/** A running worker, from `startWorker`. */
export interface Worker {
  /** Gives its jobs up to other workers, and lets go of its threads and connections. */
  close(): Promise<void>;
}
