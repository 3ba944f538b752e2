/** @file A few short tones, which the player can turn off. */

const KEY = 'barricade.silent';
const TONES_HZ = { move: [330], wall: [180], alert: [660, 880], end: [520, 390] };
const TONE_S = 0.09;

/** @type {AudioContext | undefined} */
let audio;

export const isSilent = () => localStorage.getItem(KEY) !== null;

export const toggleSound = () =>
  isSilent() ? localStorage.removeItem(KEY) : localStorage.setItem(KEY, 'yes');

/** @param {keyof TONES_HZ} kind */
export function playSound(kind) {
  // A browser allows no sound before the first click or key.
  if (isSilent() || !navigator.userActivation?.hasBeenActive) {
    return;
  }
  const context = (audio ??= new AudioContext());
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
