/** @file Joining abort signals. */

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
