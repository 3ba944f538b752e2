/** @file What Node and browsers do not all have. */

/** `node.js` fills these in, since Node 18 has neither as a global. */
export const platform = { WebSocket: globalThis.WebSocket, crypto: globalThis.crypto };

/** 128 random bits. `crypto.randomUUID` is missing from a page that came over plain HTTP. */
export function newKey() {
  const bytes = platform.crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * Aborts as soon as one of them does. Safari has `AbortSignal.any` only from 17.4.
 * @param {AbortSignal[]} signals
 */
export function anySignal(signals) {
  const any = new AbortController();
  for (const one of signals) {
    if (one.aborted) {
      any.abort(one.reason);
    }
    one.addEventListener('abort', () => any.abort(one.reason), { signal: any.signal });
  }
  return any.signal;
}
