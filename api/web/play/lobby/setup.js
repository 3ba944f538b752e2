/** @file The dialog in which a game is chosen, for each of the ways to start one. */
import { idempotentPost, messageOf } from '../../common/api.js';
import { aside, notice } from '../../common/components.js';
import { fill, html, refill } from '../../common/dom.js';
import { confirmAction, field, valuesOf } from '../../common/form.js';
import { MODES } from '../../common/labels.js';
import { currency, money, parseMoney } from '../../common/money.js';
import { refusalContent } from '../account/remedies.js';
import { chips, closeSignal } from '../components.js';
import { FORMATS, MODE_LINES } from '../labels.js';
import { goToSeat, onAccountChange, searchHere, state } from '../state.js';
import { checkTerms, termsContent } from './stakes.js';

/** @import { Values } from '../../common/form.js' */

const LEVELS = { 1: '1', 2: '2', 3: '3', 4: '4', 5: '5' };
const SIDES = { 0: 'First', 1: 'Second', drawn: 'Either' };

/** @param {object} terms */
export async function openLobby(terms) {
  goToSeat((await idempotentPost('/v1/lobbies')(terms)).id);
}

/** @param {object} terms */
export async function enterQueue(terms) {
  await searchHere('queue', () => idempotentPost('/v1/queue')(terms));
}

/** @param {string} name */
const formatNamed = (name) => state.info.formats.filter(({ format }) => format === name)[0];

/**
 * @typedef {object} StartOption
 * @property {string} title
 * @property {string} verb
 * @property {boolean} [staked]
 * @property {(terms: object, values: Values) => Promise<void>} start
 */

/** @type {Record<string, StartOption>} */
export const START_OPTIONS = {
  queue: { title: 'Find a match', verb: 'Find an opponent', staked: true, start: enterQueue },
  lobby: { title: 'Open a lobby', verb: 'Open the lobby', staked: true, start: openLobby },
  friend: {
    title: 'Invite a friend',
    verb: 'Get the link',
    staked: true,
    start: (terms) => openLobby({ ...terms, private: true }),
  },
  computer: {
    title: 'Play the computer',
    verb: 'Play',
    start: (terms, { format, level, seat }) =>
      openLobby({
        ...terms,
        computers: Array(formatNamed(format).seats - 1).fill(Number(level)),
        seat: seat === 'drawn' ? undefined : Number(seat),
      }),
  },
  device: {
    title: 'Play on one device',
    verb: 'Play',
    start: (terms) => openLobby({ ...terms, one_device: true, private: true }),
  },
};

/** What was chosen last. A stake is never remembered. */
let chosen = { mode: 'classic', format: 'duel', clock: 'turn', level: '2', seat: '0' };

/** @param {Values} values */
function termsOf({ stake = '', mode, format, clock }) {
  const free = /^[0.]*$/.test(stake) || !formatNamed(format).staked;
  return { stake: free ? 0 : parseMoney(stake), mode, format, clock };
}

/**
 * Leaves only the modes that the chosen format has.
 * @param {HTMLFormElement} form
 */
function fitModes(form) {
  const { modes } = formatNamed(valuesOf(form).format);
  const radios = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll('[name=mode]')]);
  radios.forEach((radio) => (radio.disabled = !modes.some((mode) => mode === radio.value)));
  radios[0].checked ||= radios.some((radio) => radio.checked && radio.disabled);
}

/**
 * @param {string} name of one of START_OPTIONS
 * @param {number} [stake]
 */
export function setUp(name, stake = 0) {
  const option = START_OPTIONS[name];
  const clocks = {
    turn: `${state.info.turn_ms / 1000} s a turn`,
    '3m': '3 min',
    '5m': '5 min',
    '10m': '10 min',
  };
  const value = stake > 0 && money(stake).replaceAll(',', '');
  const stakeField = field(`Stake in ${currency.code}`, {
    name: 'stake',
    inputmode: 'decimal',
    placeholder: 'Free',
    value,
  });
  const line = aside();
  const termsCheck = html('div', { class: 'stack', 'aria-live': 'polite' });
  const { dialog, confirm } = confirmAction({
    title: option.title,
    fields: [
      chips('Players', 'format', FORMATS, chosen.format),
      html('div', {}, chips('Mode', 'mode', MODES, chosen.mode), line),
      chips('Clock', 'clock', clocks, chosen.clock),
      name === 'computer' && chips('Level, from easy to hard', 'level', LEVELS, chosen.level),
      name === 'computer' && chips('You move', 'seat', SIDES, chosen.seat),
      option.staked && stakeField,
      termsCheck,
    ],
    verb: option.verb,
    act: (values) => option.start(termsOf(values), values),
    explain: (error) => refusalContent(error, () => update()),
  });
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector('form'));

  let updates = 0;
  async function update(edited = true) {
    const own = ++updates;
    fitModes(form);
    const values = valuesOf(form);
    chosen = { ...chosen, ...values };
    stakeField.hidden = !formatNamed(values.format).staked;
    fill(line, MODE_LINES[values.mode]);
    try {
      const terms = termsOf(values);
      // Nobody stakes before they have seen the figures.
      confirm.disabled = edited ? terms.stake > 0 : confirm.disabled;
      const checked = await checkTerms(terms);
      if (own === updates) {
        refill(termsCheck, checked, () => termsContent(checked, update));
        confirm.disabled = !checked.eligible;
      }
    } catch (error) {
      if (own === updates) {
        refill(termsCheck, messageOf(error), () => notice('warn', messageOf(error)));
        confirm.disabled = true;
      }
    }
  }
  dialog.classList.add('setup');
  // The choices scroll, and what comes of them stays in view with the buttons.
  const parts = [...form.children];
  const at = parts.indexOf(termsCheck);
  fill(
    form,
    html('div', { class: 'stack choices' }, parts.slice(0, at)),
    html('div', { class: 'stack verdict' }, parts.slice(at, -1)),
    parts.at(-1),
  );
  form.addEventListener('input', () => update());
  onAccountChange(() => update(false), closeSignal(dialog));
  update();
}
