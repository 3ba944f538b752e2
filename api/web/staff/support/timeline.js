/** @file One match for support: the summary, its players, and all that happened in it. */
import { get, messageOf } from '../../common/api.js';
import { aside, asyncContent, card, empty, facts, notice, row } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { bankMs, gameName, seatLetter, seatNames } from '../../common/labels.js';
import { moneyWithCode } from '../../common/money.js';
import { replaceQuery } from '../../common/route.js';
import { table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { goodwillButton, goodwillColumns } from '../shell/goodwill.js';
import { playerLink } from '../shell/links.js';
import { isStep, replay } from '../shell/replay.js';
import { mayAct, suspensionButton } from './actions.js';
import { lineOf } from './entry-text.js';
import { durationText, outcome, timeOfDay } from './labels.js';
import { summary } from './summary.js';

/** @import { Member, Visit } from '../shell/app.js' */
/** @import { Entry, Timeline } from './types.js' */

/**
 * What the reader has chosen, which outlasts the redrawing of a live match.
 * @typedef {object} Choice
 * @property {string} [row] its key; without one, the board follows the match
 * @property {boolean} brief whether accepted moves are left out
 * @property {import('../../common/board/board.js').BoardView} [view] what the board last showed
 */

/** @param {Entry[]} entries */
function keysOf(entries) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return entries.map(({ kind, seat }) => {
    const stem = [kind, seatLetter(seat)].filter(Boolean).join('-');
    seen.set(stem, (seen.get(stem) ?? 0) + 1);
    return `${stem}-${seen.get(stem)}`;
  });
}

/**
 * @param {Entry} entry
 * @param {Timeline} timeline
 * @param {() => void} onclick
 */
function rowButton(entry, timeline, onclick) {
  const { text, detail, look } = lineOf(entry, timeline);
  const { seat, at } = entry;
  const badge = { class: seat !== undefined && `badge seat-${seat}`, 'aria-hidden': 'true' };
  return html(
    'button',
    { type: 'button', class: look, tabindex: -1, onclick },
    html('time', { datetime: at, title: at }, timeOfDay(at)),
    html('span', badge, seatLetter(seat)),
    html('span', {}, html('span', { class: 'what' }, text), ' ', detail && aside(detail)),
  );
}

/**
 * The entries beside the board. Choosing a row moves the board, and the other way round.
 * @param {Timeline} timeline
 * @param {Choice} choice is kept up to date
 */
function rowsAndBoard(timeline, choice) {
  const { entries, players, mode, format } = timeline;
  const steps = entries.filter(isStep).sort((a, b) => a.seq - b.seq);
  const keys = keysOf(entries);
  let made = 0;
  const rows = entries.map((entry, i) => {
    made += isStep(entry) ? 1 : 0;
    const button = rowButton(entry, timeline, () => choose(rows[i]));
    return { kind: entry.kind, key: keys[i], made, button, item: html('li', {}, button) };
  });
  /** @typedef {typeof rows[number]} Row */
  const listed = () => rows.filter(({ item }) => !item.hidden);

  const board = replay({
    game: { mode, format, names: seatNames(players), steps },
    shown: rows.find(({ key }) => key === choice.row)?.made ?? steps.length,
    previous: choice,
    onStep: (shown) =>
      choose(rows.find((row) => row.made === shown && (row.kind === 'started' || isStep(row)))),
  });

  function mark() {
    const chosen = rows.find(({ key }) => key === choice.row);
    rows.forEach((row) => (row.item.hidden = choice.brief && row.kind === 'moved'));
    /* The arrow keys reach every row, so Tab stops at just one. */
    const stop = chosen && !chosen.item.hidden ? chosen : listed().at(-1);
    for (const row of rows) {
      row.button.ariaCurrent = row === chosen ? 'step' : null;
      row.button.tabIndex = row === stop ? 0 : -1;
    }
    board.show(chosen?.made ?? steps.length);
  }

  /** @param {Row | undefined} row */
  function choose(row) {
    choice.row = row?.key;
    replaceQuery({ row: choice.row });
    mark();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const shown = listed();
    const at = shown.findIndex(({ button }) => button === event.target);
    const row = {
      ArrowUp: shown[at - 1],
      ArrowDown: shown[at + 1],
      Home: shown[0],
      End: shown.at(-1),
    }[event.key];
    if (row !== undefined && !event.altKey && !event.metaKey) {
      event.preventDefault();
      choose(row);
      row.button.focus();
    }
  }

  const brief = html('input', { type: 'checkbox', checked: choice.brief });
  brief.addEventListener('change', () => {
    choice.brief = brief.checked;
    mark();
  });
  mark();
  return {
    tools: html('label', { class: 'switch' }, brief, 'Hide accepted moves'),
    element: html(
      'div',
      { class: 'timeline' },
      board.element,
      html(
        'ol',
        { class: 'entries', 'aria-label': 'Entries', onkeydown },
        rows.map(({ item }) => item),
      ),
    ),
  };
}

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
        player.charged_back && html('span', { class: 'tag' }, 'Blocked by a chargeback'),
      ),
      mayAct(member) &&
        !player.computer &&
        row(goodwillButton(shown.id, player, shown.goodwill_left[seat]), suspensionButton(player)),
    ),
  );
  return html('div', { class: 'seats' }, rows);
}

/** @param {Timeline} shown */
function goodwillCard({ entries, players }) {
  const items = entries.flatMap(({ proposal }) => proposal ?? []);
  const columns = goodwillColumns({
    title: 'Player',
    cell: ({ player_id }) => players.filter(({ id }) => id === player_id).map(playerLink),
  });
  return items.length > 0 && card({ title: 'Goodwill' }, table(columns, items));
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
    'Time for the game': bank > 0 && `${durationText(bank)} each`,
    'Time for a turn': (bank === 0 || shown.stake > 0) && durationText(shown.turn_ms),
    'Time to come back': durationText(shown.reconnect_ms),
  });
  const { tools, element } = rowsAndBoard(shown, choice);
  const title = 'What happened (UTC)';
  const fogNote =
    shown.mode === 'fog' &&
    shown.result === null &&
    notice('plain', 'Walls and refused moves are hidden until the end.');
  return [
    card({ title: outcome(shown) }, summary(shown), fogNote, terms, seats(shown, member)),
    goodwillCard(shown),
    shown.entries.length > 0
      ? card({ title, tools }, element)
      : card({ title }, empty('Nothing is on record.')),
  ];
}

/**
 * Fills `holder` anew, and puts the focus back where it was.
 * @param {HTMLElement} holder
 * @param {import('../../common/dom.js').Content} content
 */
function redraw(holder, content) {
  const focusable = () => /** @type {HTMLElement[]} */ ([...holder.querySelectorAll(FOCUSABLE)]);
  const focused = document.activeElement;
  const onRow = holder.querySelector('.entries')?.contains(focused);
  const withSameText = () =>
    focusable().filter((each) => each.textContent === focused?.textContent);
  const place = withSameText().findIndex((each) => each === focused);
  fill(holder, content);
  const again = onRow
    ? focusable().find((each) => each.matches('.entries [tabindex="0"]'))
    : withSameText()[place];
  again?.focus({ preventScroll: true });
}

/** @param {Visit} visit */
export const timeline = ({ id, member, query, signal }) =>
  asyncContent(async () => {
    /** @type {Choice} */
    const choice = { row: query.row, brief: false };
    const holder = html('div', { class: 'stack' });
    const errorBox = html('div');
    let drawn = '';

    async function load() {
      /** @type {Timeline} */
      const shown = await get(`/v1/staff/matches/${id}/timeline`);
      const state = JSON.stringify({ ...shown, now: null });
      if (state !== drawn) {
        drawn = state;
        redraw(holder, cards(shown, member, choice));
      }
      fill(errorBox);
      if (mayChange(shown)) {
        setTimeout(reload, REFRESH_MS);
      }
    }

    async function reload() {
      if (!signal.aborted) {
        await load().catch((error) => {
          fill(errorBox, notice('warn', 'This may be out of date.', messageOf(error)));
          setTimeout(reload, REFRESH_MS);
        });
      }
    }

    await load();
    return [errorBox, holder];
  });
