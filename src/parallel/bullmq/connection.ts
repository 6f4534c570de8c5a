// Connects to Redis and explains failures. Errors of ioredis are never passed on, because they can hold the password.

import type { Redis, RedisOptions } from 'ioredis';
import { type MaxMarginError, optionError } from '../../../bindings/errors';
import { unlessAborted } from '../../base/pacer';
import { isFake } from '../../base/timers';
import { isRecord } from '../../base/values';
import { executorError } from '../wire';
import type { Connection } from './types';

const RETRY_MILLISECONDS = 250;
const CONNECT_MILLISECONDS = 10_000;

/** What BullMQ and our own recovery rely on, whatever the user's options say. */
const FIXED: RedisOptions = {
  lazyConnect: false,
  keyPrefix: '',
  maxRetriesPerRequest: null,
  enableOfflineQueue: true,
  autoResendUnfulfilledCommands: true,
  autoResubscribe: true,
  enableAutoPipelining: false,
  stringNumbers: false,
  // Waiting for a job or a message looks like a timeout.
  commandTimeout: undefined,
  socketTimeout: undefined,
  disconnectTimeout: 100,
  retryStrategy: () => RETRY_MILLISECONDS,
};

/** A query's values are text, and ioredis wants some as numbers or booleans. */
function parseQuery(query: URLSearchParams): RedisOptions {
  const typed = (name: string, text: string): unknown =>
    !/name$|password$/i.test(name) && /^(\d+|true|false)$/.test(text) ? JSON.parse(text) : text;
  return Object.fromEntries(Array.from(query, ([name, text]) => [name, typed(name, text)]));
}

function parseUrl(text: string): RedisOptions {
  try {
    const { protocol, hostname, port, username, password, pathname, search, searchParams, hash } = new URL(
      text,
    );
    // Part of a password with an unescaped / ? or # is parsed as the path, query or fragment.
    const hasBarePassword = !/^(\/\d*)?$/.test(pathname) || search.includes('@') || hash !== '';
    if (/^rediss?:$/.test(protocol) && hostname && !hasBarePassword) {
      const { tls, ...query } = parseQuery(searchParams);
      return {
        ...query,
        host: hostname.replace(/^\[|\]$/g, ''),
        ...(port && { port: Number(port) }),
        ...(pathname.length > 1 && { db: Number(pathname.slice(1)) }),
        ...(username && { username: decodeURIComponent(username) }),
        ...(password && { password: decodeURIComponent(password) }),
        // Other clients write ssl=true, and passing over that would send the password in the clear.
        ...((protocol === 'rediss:' || tls || /^(true|1)$/i.test(searchParams.get('ssl') ?? '')) && {
          tls: {},
        }),
      };
    }
  } catch {
    // The parser's own error would quote the URL, password and all.
  }
  throw optionError(
    'the URL of Redis must have the form redis://[[user]:password@]host[:port][/database][?option=value], or rediss:// for TLS, ' +
      'with any of / ? # % in the password percent-encoded',
  );
}

function optionsOf(connection: unknown): RedisOptions {
  if (typeof connection === 'string' || connection instanceof URL) return parseUrl(String(connection));
  if (!isRecord(connection))
    throw optionError(
      'connection must be a URL such as redis://host:6379, options for ioredis, or a client of it',
    );
  if (connection.isCluster) throw optionError('connection must be to one Redis server, not to a cluster');
  if (typeof connection.duplicate === 'function') return optionsOf(connection.options);
  const { url, ...options } = connection;
  return {
    ...options,
    ...(url !== undefined && parseUrl(String(url))),
    ...(isRecord(options.tls) && { tls: options.tls }),
  };
}

/** The two optional peer dependencies. */
export async function loadPeers(): Promise<{ bullmq: typeof import('bullmq'); Redis: typeof Redis }> {
  try {
    // Early releases of ioredis 5 have only the default export.
    const [bullmq, ioredis] = await Promise.all([import('bullmq'), import('ioredis')]);
    return { bullmq, Redis: ioredis.default };
  } catch (error) {
    if (!/MODULE_NOT_FOUND/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw executorError('work over Redis needs two more packages; run: npm install bullmq ioredis');
  }
}

/** Whether Redis answered with an error, as against not answering. */
export const isRefusal = (error: unknown): boolean => (error as Error).name === 'ReplyError';

export class Server {
  /** Such as `Redis at 10.0.0.5:6379`. */
  readonly name: string;
  readonly database: number;
  readonly #options: RedisOptions;

  constructor(connection: Connection) {
    this.#options = optionsOf(connection);
    const { host = 'localhost', port = 6379, path, db = 0, name } = this.#options;
    this.name = `Redis at ${path ?? name ?? `${host}:${port}`}`;
    this.database = Number(db);
  }

  /** What an error of ioredis says, without the password. */
  quote(error: unknown): string {
    const { message, code } = error as NodeJS.ErrnoException;
    const { password } = this.#options;
    const text = message || code || 'no reason was given';
    return password ? text.replaceAll(password, '***') : text;
  }

  explain(error: unknown): MaxMarginError {
    if (/^(NOAUTH|WRONGPASS)/.test((error as Error).message))
      return executorError(`${this.name} refused the login: the user name or password is wrong or missing`);
    return executorError(
      `${isRefusal(error) ? `${this.name} refused` : `cannot reach ${this.name}`}: ${this.quote(error)}`,
    );
  }

  /** Rejects if the first attempt fails. Once it has connected, a client keeps trying to, and holds commands back. */
  async connect(count: number, signal?: AbortSignal): Promise<Redis[]> {
    if (isFake(setTimeout))
      throw executorError('work over Redis needs real timers, and a test has faked them; restore them first');
    const { Redis } = await loadPeers();
    signal?.throwIfAborted();
    const clients = Array.from({ length: count }, () => new Redis({ ...this.#options, ...FIXED }));
    let timer: NodeJS.Timeout | undefined;
    const connected = new Promise((resolve, reject) => {
      const fail = (error: unknown): void => reject(this.explain(error));
      timer = setTimeout(() => fail(new Error('it does not answer')), CONNECT_MILLISECONDS);
      Promise.all(clients.map((client) => client.on('error', fail).ping())).then(resolve, fail);
    });
    try {
      await unlessAborted(connected, signal);
      return clients;
    } catch (error) {
      for (const client of clients) client.disconnect();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** Waits for `work`, however it ends, but no longer than this: with Redis gone, a command waits for ever. */
export function atMost(milliseconds: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    const done = (): void => {
      clearTimeout(timer);
      resolve();
    };
    work.then(done, done);
  });
}
