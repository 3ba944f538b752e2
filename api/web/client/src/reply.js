/** @file Reading a reply: its JSON, or its problem as an error. */

/** @import { Schemas } from '../types/openapi.js' */

export class ApiError extends Error {
  /** @type {number | undefined} from `Retry-After` */
  retryAfterMs;
  /** @type {string | undefined} a POST's Idempotency-Key, with which it is safe to try again */
  key;

  /**
   * @param {string} message a sentence for people
   * @param {number} status 0 if no whole reply came
   * @param {Schemas['Problem']} [problem]
   * @param {unknown} [cause]
   */
  constructor(message, status, problem, cause) {
    super(message, cause === undefined ? {} : { cause });
    this.name = 'ApiError';
    this.status = status;
    /** The problem's, or else `no_reply`, or `bad_reply` for such as a proxy's error page. */
    this.code = problem?.code ?? (status === 0 ? 'no_reply' : 'bad_reply');
    /** With `not_eligible`. */
    this.reasons = problem?.reasons;
    this.problem = problem;
  }
}

/**
 * @param {unknown} cause
 * @returns {never}
 */
export function throwNoReply(cause) {
  const message = 'The server did not answer in full. Check your connection.';
  throw new ApiError(message, 0, undefined, cause);
}

/** @param {Response} response one that is not `ok` */
export async function errorOf(response) {
  const { status, headers } = response;
  const body = await response.json().catch(() => null);
  /** @type {Schemas['Problem'] | undefined} */
  const problem = typeof body?.code === 'string' ? body : undefined;
  const reasons = problem?.reasons?.map(({ detail }) => detail).join(' ');
  const message = reasons ?? problem?.detail ?? `The server answered with status ${status}.`;
  const error = new ApiError(message, status, problem);
  error.retryAfterMs = 1000 * Number(headers.get('retry-after')) || undefined;
  return error;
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
    throw new Error('An amount is too large to read exactly here. Use a newer browser or Node.');
  }
  return BigInt(context.source);
}

/**
 * @param {Response} response
 * @returns {Promise<any>}
 */
export async function readJson(response) {
  return JSON.parse(await response.text().catch(throwNoReply), keepExact);
}
