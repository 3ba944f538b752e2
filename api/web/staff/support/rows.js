/** @file A timeline's entries beside the board. Choosing a row moves the board, and the other way round. */
import { html } from '../../common/dom.js';
import { isStep } from '../shell/game.js';
import { seatLetter, seatNames } from '../../common/game-words.js';
import { aside } from '../../common/parts.js';
import { noteQuery } from '../../common/place.js';
import { replay } from '../shell/replay.js';
import { lineOf } from './lines.js';
import { timeOfDay } from './words.js';

/** @import { Entry, Timeline } from './types.js' */

/**
 * What the reader has chosen, which outlasts the redrawing of a live match.
 * @typedef {object} Choice
 * @property {string} [row] its key; without one, the board follows the match
 * @property {boolean} brief whether accepted moves are left out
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
 * @param {Timeline} timeline
 * @param {Choice} choice is kept up to date
 */
export function rowsAndBoard(timeline, choice) {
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
    shown: steps.length,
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
    noteQuery({ row: choice.row });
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
