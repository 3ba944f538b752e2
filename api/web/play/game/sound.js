/** @file A few short tones, which the player can turn off. */

const KEY = 'barricade.silent';
const TONES_HZ = { move: [330], wall: [180], alert: [660, 880], end: [520, 390] };
const TONE_S = 0.09;

/** @type {AudioContext | undefined} */
let audio;

export const isSilent = () => localStorage.getItem(KEY) !== null;

export const toggleSound = () =>
  isSilent() ? localStorage.removeItem(KEY) : localStorage.setItem(KEY, 'yes');

/** A browser lets sound start only within a click or a key, and iOS stops it again in the background. */
export function startSound() {
  function wake(/** @type {Event} */ event) {
    // Escape and the like do not count as the user's consent.
    const counts = !(event instanceof KeyboardEvent) || /^(.|Enter)$/.test(event.key);
    if (event.isTrusted && counts && !isSilent()) {
      (audio ??= new AudioContext()).resume();
    }
  }
  addEventListener('click', wake);
  addEventListener('keydown', wake);
}

/** @param {keyof TONES_HZ} kind */
export function playSound(kind) {
  const context = audio;
  if (isSilent() || !context) {
    return;
  }
  TONES_HZ[kind].forEach((frequency, index) => {
    const start = context.currentTime + index * TONE_S;
    const tone = new OscillatorNode(context, { frequency, type: 'triangle' });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + TONE_S);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + TONE_S);
  });
}
