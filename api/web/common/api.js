/**
 * @file Calls to the server that served the page. Each is one try: the user sees a failure at once,
 * and decides whether to try again.
 */
import { ApiError, Client, newKey, readJson } from '../client/src/index.js';
import { anySignal } from '../client/src/platform.js';
import { throwNoReply } from '../client/src/reply.js';
import { html } from './dom.js';
import { inFormWords } from './field-errors.js';
import { withQuery } from './route.js';
import { currentToken, signOut } from './session.js';

/** @import { Query } from './route.js' */

/**
 * @template T
 * @typedef {{items: T[], next: string | null}} Page
 */

const POST_MAX_MS = 60_000;
const BLOB_KEPT_MS = 60_000;

let reads = new AbortController();

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

export const client = () => new Client(location.origin, { token: currentToken() ?? undefined });

/** @type {Client['send']} */
function send(target, options) {
  const caller = client();
  return caller.send(target, options).catch((/** @type {ApiError} */ error) => {
    if (error.status === 401 && caller.token === currentToken()) {
      signOut('That token is unknown, expired or revoked.');
    }
    error.message = inFormWords(error.problem ?? {}) ?? error.message;
    throw error;
  });
}

/** @param {Parameters<Client['send']>} request */
export async function sendForJson(...request) {
  return readJson(await send(...request));
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @param {number} [withinMs] how long to wait for the whole reply, if not for ever
 */
export function get(path, query, withinMs) {
  const signal = withinMs ? anySignal([reads.signal, AbortSignal.timeout(withinMs)]) : reads.signal;
  return sendForJson(withQuery(path, query), { signal });
}

/** Aborted by the next `abortReads`. */
export const readsSignal = () => reads.signal;

/** Gives up every `get` under way, which frees the server from reports that nobody will see. */
export function abortReads() {
  reads.abort();
  reads = new AbortController();
}

/**
 * @param {string} path
 * @param {string} key
 * @param {object} body
 * @returns {Promise<{reply: any, replayed: boolean}>}
 */
export async function postWithKey(path, key, body) {
  const response = await send(path, {
    method: 'POST',
    key,
    signal: AbortSignal.timeout(POST_MAX_MS),
    body: JSON.stringify(body),
  });
  return {
    reply: await readJson(response),
    replayed: response.headers.has('idempotency-replayed'),
  };
}

/**
 * Gives a function that posts one action, and may be called again after a failure. Its
 * Idempotency-Key changes only once the server has refused the action, so a reply that was lost
 * cannot lead to a second one.
 * @param {string} path
 */
export function idempotentPost(path) {
  let key = newKey();
  return async (/** @type {object} */ body = {}) => {
    try {
      return (await postWithKey(path, key, body)).reply;
    } catch (error) {
      const { status, code, problem } = /** @type {ApiError} */ (error);
      if (code === 'key_reused') {
        throw new ApiError(
          'Your earlier try reached the server. Reload to see it.',
          status,
          problem,
        );
      }
      if (status >= 400 && status < 500 && status !== 429) {
        key = newKey();
      }
      throw error;
    }
  };
}

/**
 * Saves a reply as a file, once the whole of it has come.
 * @param {string} name
 * @param {string} path
 * @param {Query} [query]
 */
export async function download(name, path, query) {
  const response = await send(withQuery(path, query));
  const href = URL.createObjectURL(await response.blob().catch(throwNoReply));
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_KEPT_MS);
}
