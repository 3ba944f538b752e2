/** @file Calls to the server that served the page. */
import { html } from './dom.js';
import { inFormWords } from './field-errors.js';
import { withQuery } from './route.js';
import { currentToken, signOut } from './session.js';
import { anySignal } from './signals.js';

/** @import { Query } from './route.js' */

/**
 * @template T
 * @typedef {{items: T[], next: string | null}} Page
 */

const POST_MAX_MS = 60_000;
const BLOB_KEPT_MS = 60_000;

let reads = new AbortController();

class ApiError extends Error {
  /**
   * @param {string} message a sentence for the user
   * @param {number} status 0 if no whole reply came
   * @param {string} [code]
   * @param {{code: string, detail: string}[]} [reasons] of `not_eligible`
   */
  constructor(message, status, code, reasons) {
    super(message);
    this.status = status;
    this.code = code;
    this.reasons = reasons;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @returns {never} */
function lostContact() {
  throw new ApiError('The server did not answer in full. Check your connection.', 0);
}

/**
 * A total may pass 2^53, where a number would round it. It is read from its digits instead.
 * @param {string} _key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function keepExact(_key, value, context) {
  if (!Number.isInteger(value) || Number.isSafeInteger(value)) {
    return value;
  }
  if (context?.source === undefined) {
    throw new Error('An amount is too large for this browser to read exactly. Use a newer one.');
  }
  return BigInt(context.source);
}

/**
 * @param {string} target
 * @param {RequestInit} [options]
 */
async function send(target, options = {}) {
  const token = currentToken();
  const headers = { ...options.headers, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(target, { ...options, headers }).catch(lostContact);
  if (response.ok) {
    return response;
  }
  const problem = await response.json().catch(() => ({}));
  if (response.status === 401 && token !== null && token === currentToken()) {
    signOut('That token is unknown, expired or revoked.');
  }
  const reasons = problem.reasons?.map((/** @type {{detail: string}} */ { detail }) => detail);
  const message =
    reasons?.join(' ') ??
    inFormWords(problem) ??
    problem.detail ??
    `The server answered with status ${response.status}.`;
  throw new ApiError(message, response.status, problem.code, problem.reasons);
}

/** @param {Response} response */
const jsonOf = async (response) => JSON.parse(await response.text().catch(lostContact), keepExact);

/**
 * @param {string} target
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function sendForJson(target, options) {
  return jsonOf(await send(target, options));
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

/** Aborted by the next `dropReads`. */
export const readsSignal = () => reads.signal;

/** Gives up every `get` under way, which frees the server from reports that nobody will see. */
export function abortReads() {
  reads.abort();
  reads = new AbortController();
}

export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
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
    headers: { 'content-type': 'application/json', 'idempotency-key': key },
    signal: AbortSignal.timeout(POST_MAX_MS),
    body: JSON.stringify(body),
  });
  return { reply: await jsonOf(response), replayed: response.headers.has('idempotency-replayed') };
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
      const { status, code } = /** @type {ApiError} */ (error);
      if (code === 'key_reused') {
        throw new ApiError('Your earlier try reached the server. Reload to see it.', status, code);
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
  const href = URL.createObjectURL(await response.blob().catch(lostContact));
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_KEPT_MS);
}
