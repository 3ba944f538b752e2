/** @file One match for support: the summary, its players, and all that happened in it. */
import { get, messageOf } from '../../common/api.js';
import { fill, html } from '../../common/dom.js';
import { bankMs, gameName, seatLetter } from '../../common/game-words.js';
import { moneyWithCode } from '../../common/money.js';
import { aside, card, empty, facts, later, notice, row } from '../../common/parts.js';
import { dayAndTime } from '../../common/time.js';
import { goodwillButton, mayAct, suspensionButton } from './deeds.js';
import { playerLink } from './players.js';
import { rowsAndBoard } from './rows.js';
import { summary } from './summary.js';
import { outcome, span } from './words.js';

/** @import { Member, Visit } from '../shell/app.js' */
/** @import { Choice } from './rows.js' */
/** @import { Timeline } from './types.js' */

const REFRESH_MS = 2000;
/** Late moves, and the notes on the ending itself, come after the end. */
const AFTERMATH_MS = 60_000;
const FOCUSABLE = 'a, button, input';

/** @param {Timeline} shown */
function mayChange({ status, entries, now }) {
  const ended = entries.find(({ kind }) => kind === 'ended');
  return ended ? Date.parse(now) - Date.parse(ended.at) < AFTERMATH_MS : status !== 'closed';
}

/**
 * @param {Timeline} shown
 * @param {Member} member
 */
function seats(shown, member) {
  const rows = shown.players.map((player, seat) =>
    html(
      'div',
      { class: 'card-head', role: 'group', 'aria-label': player.username },
      row(
        html('span', { class: `badge seat-${seat}` }, seatLetter(seat)),
        playerLink(player),
        !player.computer && aside(player.id),
        player.suspended && html('span', { class: 'tag' }, 'Suspended'),
      ),
      mayAct(member) &&
        !player.computer &&
        row(shown.result && goodwillButton(shown, seat), suspensionButton(player)),
    ),
  );
  return html('div', { class: 'seats' }, rows);
}

/**
 * @param {Timeline} shown
 * @param {Member} member
 * @param {Choice} choice
 */
function cards(shown, member, choice) {
  const bank = bankMs(shown.clock);
  const terms = facts({
    Game: gameName(shown),
    'Opened (UTC)': dayAndTime(shown.created_at),
    'Stake of each': moneyWithCode(shown.stake),
    'Time for the game': bank > 0 && `${span(bank)} each`,
    'Time for a turn': (bank === 0 || shown.stake > 0) && span(shown.turn_ms),
    'Time to come back': span(shown.reconnect_ms),
  });
  const { tools, element } = rowsAndBoard(shown, choice);
  const title = 'What happened (UTC)';
  const veiled =
    shown.mode === 'fog' &&
    shown.result === null &&
    notice('plain', 'Walls and refused moves are hidden until the end.');
  return [
    card({ title: outcome(shown) }, summary(shown), veiled, terms, seats(shown, member)),
    shown.entries.length > 0
      ? card({ title, tools }, element)
      : card({ title }, empty('Nothing is on record.')),
  ];
}

/**
 * Fills `holder` anew, and puts the focus back where it was.
 * @param {HTMLElement} holder
 * @param {HTMLElement[]} content
 */
function redraw(holder, content) {
  const focusable = () => /** @type {HTMLElement[]} */ ([...holder.querySelectorAll(FOCUSABLE)]);
  const focused = document.activeElement;
  const onRow = holder.querySelector('.entries')?.contains(focused);
  const namesakes = () => focusable().filter((each) => each.textContent === focused?.textContent);
  const place = namesakes().findIndex((each) => each === focused);
  fill(holder, content);
  const again = onRow
    ? focusable().find((each) => each.matches('.entries [tabindex="0"]'))
    : namesakes()[place];
  again?.focus({ preventScroll: true });
}

/** @param {Visit} visit */
export const timeline = ({ id, member, query, left }) =>
  later(async () => {
    /** @type {Choice} */
    const choice = { row: query.row, brief: false };
    const holder = html('div', { class: 'stack' });
    const trouble = html('div');
    let drawn = '';

    async function load() {
      /** @type {Timeline} */
      const shown = await get(`/v1/staff/matches/${id}/timeline`);
      const state = JSON.stringify({ ...shown, now: null });
      if (state !== drawn) {
        drawn = state;
        redraw(holder, cards(shown, member, choice));
      }
      fill(trouble);
      if (mayChange(shown)) {
        setTimeout(reload, REFRESH_MS);
      }
    }

    async function reload() {
      if (!left.aborted) {
        await load().catch((error) => {
          fill(trouble, notice('warn', 'This may be out of date.', messageOf(error)));
          setTimeout(reload, REFRESH_MS);
        });
      }
    }

    await load();
    return [trouble, holder];
  });
