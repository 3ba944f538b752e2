/** @file Calls to one Barricade's REST API, typed by its OpenAPI document. */
import { Connection } from './connection.js';
import { anySignal, newKey } from './platform.js';
import { ApiError, errorOf, readJson, throwNoReply } from './reply.js';

/** @import { Routes } from '../types/openapi.js' */
/** @import { Message } from './connection.js' */

/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal] ends the call, and its retries, with the signal's reason
 * @property {string} [key] a POST's Idempotency-Key. By default, a new one for each call
 */
/**
 * @template {string} Method
 * @typedef {keyof {[Name in keyof Routes as Name extends `${Method} ${infer Path}` ? Path : never]: 1} & string} PathOf
 */
/**
 * @template Name
 * @typedef {Omit<Routes[Name & keyof Routes], 'reply'> & CallOptions} Options
 */
/**
 * The options may be left out if the route needs none.
 * @template Name
 * @typedef {{} extends Options<Name> ? [options?: Options<Name>] : [options: Options<Name>]} Rest
 */
/**
 * @template Name
 * @typedef {Routes[Name & keyof Routes]['reply']} Reply
 */
/**
 * @template {string} Path
 * @typedef {Reply<`GET ${Path}`> extends {items: (infer One)[], next: unknown} ? One : never} Item
 */
/** @typedef {{[Path in PathOf<'GET'>]: [Item<Path>] extends [never] ? never : Path}[PathOf<'GET'>]} ListPath */

const RETRY_FIRST_MS = 200;
const RETRY_MAX_MS = 3000;
/** No reply, the server's own "later", and a proxy's. */
const TEMPORARY = [0, 429, 502, 503, 504];

/**
 * @param {string} route such as `/v1/matches/{id}`
 * @param {{path?: Record<string, string>, query?: object}} options
 */
function targetOf(route, { path = {}, query = {} }) {
  const filled = route.replace(/\{(\w+)\}/g, (_, name) => {
    if (!path[name]) {
      throw new TypeError(`${route} needs path.${name}.`);
    }
    return encodeURIComponent(path[name]);
  });
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  return given.length === 0 ? filled : `${filled}?${new URLSearchParams(given)}`;
}

/**
 * Waits, until `signal` is aborted at most.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 */
function sleep(ms, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    function wake() {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve(undefined);
    }
    signal?.addEventListener('abort', wake);
  });
}

export class Client {
  /**
   * @param {string} url of any node or of a balancer, such as `http://127.0.0.1:8080`
   * @param {object} [options]
   * @param {string} [options.token] a player's or a staff member's. It can be set later
   * @param {number} [options.timeoutMs] how long one try waits for its whole reply: 60 s
   * @param {number} [options.retryMs] how long after its first failure a call is tried again: 30 s
   */
  constructor(url, { token, timeoutMs = 60_000, retryMs = 30_000 } = {}) {
    if (!/^https?:\/\/./.test(url)) {
      throw new TypeError("The server's URL must begin with http:// or https://.");
    }
    this.url = url.replace(/\/+$/, '');
    this.token = token;
    this.timeoutMs = timeoutMs;
    this.retryMs = retryMs;
  }

  /**
   * @template {PathOf<'GET'>} Path
   * @param {Path} route
   * @param {Rest<`GET ${Path}`>} rest
   * @returns {Promise<Reply<`GET ${Path}`>>}
   */
  get(route, ...rest) {
    return this.#call('GET', route, rest[0]);
  }

  /**
   * Every try has the same Idempotency-Key, so the call takes effect once.
   * @template {PathOf<'POST'>} Path
   * @param {Path} route
   * @param {Rest<`POST ${Path}`>} rest
   * @returns {Promise<Reply<`POST ${Path}`>>}
   */
  post(route, ...rest) {
    return this.#call('POST', route, { ...rest[0], key: rest[0]?.key ?? newKey() });
  }

  /**
   * @template {PathOf<'DELETE'>} Path
   * @param {Path} route
   * @param {Rest<`DELETE ${Path}`>} rest
   * @returns {Promise<Reply<`DELETE ${Path}`>>}
   */
  delete(route, ...rest) {
    return this.#call('DELETE', route, rest[0]);
  }

  /**
   * Each item of a list. A page is read once its first item is wanted.
   * @template {ListPath} Path
   * @param {Path} route
   * @param {Rest<`GET ${Path}`>} rest
   * @returns {AsyncGenerator<Item<Path>, void, void>}
   */
  async *list(route, ...rest) {
    const options = /** @type {{query?: {cursor?: string | null}}} */ (rest[0] ?? {});
    let cursor = options.query?.cursor;
    do {
      const query = { ...options.query, cursor };
      /** @type {{items: Item<Path>[], next: string | null}} */
      const { items, next } = await this.#call('GET', route, { ...options, query });
      yield* items;
      cursor = next;
    } while (cursor);
  }

  /**
   * Opens a socket, which stays up until its `close()`.
   * @param {(message: Message) => void} onMessage
   */
  connect(onMessage) {
    if (!this.token) {
      throw new TypeError('A socket needs a token. Sign in, and set client.token.');
    }
    return new Connection(`${this.url.replace('http', 'ws')}/v1/ws`, this.token, onMessage);
  }

  /**
   * One try, with no time limit, for a caller who retries by hand, or wants headers or CSV.
   * @param {string} target a path and its query
   * @param {{method?: string, body?: string, key?: string, signal?: AbortSignal}} [options]
   * @returns {Promise<Response>} only if it is `ok`
   */
  async send(target, { method, body, key, signal } = {}) {
    const headers = {
      ...(this.token && { authorization: `Bearer ${this.token}` }),
      ...(body && { 'content-type': 'application/json' }),
      ...(key && { 'idempotency-key': key }),
    };
    const request = { method, headers, body, signal };
    const response = await fetch(this.url + target, request).catch(throwNoReply);
    if (!response.ok) {
      throw await errorOf(response);
    }
    return response;
  }

  /**
   * @template T
   * @param {string} method
   * @param {string} route
   * @param {Record<string, any>} [options]
   * @returns {Promise<T>}
   */
  async #call(method, route, options = {}) {
    const { key, signal } = options;
    const target = targetOf(route, options);
    const request = { method, body: JSON.stringify(options.body), key, signal };
    // A sign-in whose reply was lost may have spent its ID token. A 429 has done nothing.
    const temporary = route === '/v1/sign-in' ? [429] : TEMPORARY;
    let deadline;
    for (let backoffMs = RETRY_FIRST_MS; ; backoffMs = Math.min(2 * backoffMs, RETRY_MAX_MS)) {
      try {
        return await this.#try(target, request);
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof ApiError)) {
          throw error;
        }
        error.key = key;
        deadline ??= performance.now() + this.retryMs;
        // At a random time, so that a node's clients do not all come back at once.
        const waitMs = (error.retryAfterMs ?? 0) + backoffMs * (0.5 + Math.random() / 2);
        if (!temporary.includes(error.status) || performance.now() + waitMs > deadline) {
          throw error;
        }
        await sleep(waitMs, signal);
      }
    }
  }

  /**
   * @param {string} target
   * @param {{signal?: AbortSignal}} request
   */
  async #try(target, request) {
    const over = new AbortController();
    const timer = setTimeout(() => over.abort(), this.timeoutMs);
    const signal = request.signal ? anySignal([request.signal, over.signal]) : over.signal;
    try {
      return await readJson(await this.send(target, { ...request, signal }));
    } finally {
      clearTimeout(timer);
      // Takes our listener off the caller's signal, which may serve many calls.
      over.abort();
    }
  }
}
