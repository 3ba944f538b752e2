/** @file Keeps the screen on. Browsers allow it only over HTTPS or on localhost, in a visible tab. */

/** @type {WakeLockSentinel | undefined} */
let lock;
let isWanted = false;
let isAsking = false;

/** @param {boolean} wanted say it again as the tab becomes visible, since hiding ends the lock */
export async function keepAwake(wanted) {
  isWanted = wanted;
  if (wanted && (lock?.released ?? true) && !isAsking && !document.hidden) {
    isAsking = true;
    // It is refused when the battery is low. The next call asks again.
    lock = await navigator.wakeLock?.request('screen').catch(() => undefined);
    isAsking = false;
  }
  if (!isWanted) {
    lock?.release();
    lock = undefined;
  }
}
