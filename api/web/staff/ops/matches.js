/** @file The live matches, a page at a time. The server sorts and filters them. */
import { aside, button, card, row } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { choice, field, form, valuesOf } from '../../common/form.js';
import { count, money } from '../../common/money.js';
import { asId } from '../shell/fields.js';
import { pauseMatch, voidMatch } from './actions.js';
import { addressOf, causeName, durationText, matchLink, sidesOf, timeOfDay } from './labels.js';
import { liveTable, redrawer } from './live.js';

/** @import { Query } from '../../common/route.js' */
/** @import { Clock, Overview } from './types.js' */

const URGENT_MS = 10_000;

/** Until then, a timeout that is not stored yet is only being committed. */
export const OVERDUE_MS = 2000;

/** @param {number} ms rounded up, so that 0:00 means out of time */
function minutesAndSeconds(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/**
 * The absence, if that is what ends the match first.
 * @param {Clock} clock
 */
const awaited = ({ away, cause, remaining_ms }) =>
  away && (cause !== null || away.remaining_ms <= remaining_ms) ? away : undefined;

/**
 * The time to a match's nearest deadline. It runs from the server's figure, whatever the browser's date.
 * @param {Clock} clock
 */
export const countdown = ({ allowed_ms }) =>
  html(
    'span',
    { class: 'countdown' },
    html('b', { role: 'timer' }),
    html('progress', { max: allowed_ms, 'aria-hidden': 'true' }),
  );

/**
 * Brings the countdown within `row` up to date, if it has one.
 * @param {Element} row
 * @param {Clock} clock
 * @param {number} ageMs since the server's figure arrived
 */
function advance(row, clock, ageMs) {
  const { remaining_ms } = awaited(clock) ?? clock;
  const [digits, bar] = [row.querySelector('[role=timer]'), row.querySelector('progress')];
  if (digits === null || bar === null) {
    return;
  }
  const leftMs = remaining_ms - ageMs;
  const text =
    remaining_ms < -OVERDUE_MS ? `${durationText(-leftMs)} over` : minutesAndSeconds(leftMs);
  if (digits.textContent !== text) {
    digits.textContent = text;
    bar.value = Math.max(0, leftMs);
    digits.parentElement?.classList.toggle('urgent', leftMs <= URGENT_MS);
  }
}

export const PAGE_SIZE = 15;

/** @param {Clock} clock */
function timeLeft(clock) {
  const away = awaited(clock);
  const absence = away && [
    countdown(clock),
    aside(`for ${clock.seats[away.seat].username} to come back`),
  ];
  if (clock.cause === null) {
    return absence ?? countdown(clock);
  }
  const since = clock.paused_at ? `, since ${timeOfDay(clock.paused_at)}` : '';
  return [
    html('b', { class: 'paused' }, causeName(clock.cause)),
    aside(`${minutesAndSeconds(clock.remaining_ms)}${since}`),
    ...(absence ?? []),
  ];
}

/** @param {boolean} acts */
function columns(acts) {
  /** @type {import('../../common/table.js').Column<Clock>[]} */
  const all = [
    { title: 'Time left', cell: timeLeft },
    {
      title: 'Match',
      kind: 'short',
      cell: ({ id, stake }) => [matchLink(id), aside(stake > 0 ? `${money(stake)} each` : 'Free')],
    },
    {
      title: 'To move',
      cell: (clock) => [sidesOf(clock).mover, aside(sidesOf(clock).others)],
    },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (clock) => [clock.cause === null && pauseMatch(clock), voidMatch(clock)],
    },
  ];
  return acts ? all : all.slice(0, -1);
}

/**
 * @param {Query} query
 * @param {(changes: Query) => void} change
 */
function filterForm(query, change) {
  const nodeField = choice(
    'Node',
    'node',
    { '': 'All', ...(query.node && { [query.node]: query.node }) },
    query.node,
  );
  const element = form(
    'filters',
    (values) => change({ ...values, find: asId(values.find), offset: '' }),
    field('Match or player', {
      type: 'search',
      name: 'find',
      value: query.find,
      pattern: '\\s*\\w{3,20}\\s*',
      hint: "Give a match's id, or a player's id or whole name.",
    }),
    choice('Status', 'status', { '': 'All', running: 'Running', paused: 'Paused' }, query.status),
    choice('Stakes', 'stakes', { '': 'All', staked: 'Staked', free: 'Free' }, query.stakes),
    nodeField,
    html('button', {}, 'Show'),
  );
  element.addEventListener(
    'change',
    ({ target }) => target instanceof HTMLSelectElement && element.requestSubmit(),
  );

  const select = /** @type {HTMLSelectElement} */ (nodeField.lastElementChild);
  const offerNodes = redrawer(select, (/** @type {string[][]} */ nodes) => {
    /* A node that has gone stays chosen, since it still filters. */
    const chosen = valuesOf(element).node;
    const names = { '': 'All', [chosen]: chosen || 'All', ...Object.fromEntries(nodes) };
    return Object.entries(names).map(([value, name]) =>
      html('option', { value, selected: value === chosen }, name),
    );
  });
  return { element, offerNodes };
}

/**
 * @param {object} options
 * @param {Query} options.query the route's, which `change` updates
 * @param {(changes: Query) => void} options.change
 * @param {boolean} options.acts
 */
export function matchesCard({ query, change, acts }) {
  const filters = filterForm(query, change);
  const list = liveTable(columns(acts), {
    none: 'No live match to show.',
    wide: false,
    textOf: (clock) => JSON.stringify({ ...clock, remaining_ms: null, away: awaited(clock)?.seat }),
  });
  const offset = () => Number(query.offset ?? 0);
  const goTo = (/** @type {number} */ first) => change({ offset: first > 0 ? String(first) : '' });
  const range = aside();
  const previous = button(
    'Previous',
    () => previous.ariaDisabled === 'true' || goTo(offset() - PAGE_SIZE),
  );
  const next = button('Next', () => next.ariaDisabled === 'true' || goTo(offset() + PAGE_SIZE));
  const pager = row(range, previous, next);
  pager.hidden = true;
  /** @type {[Element, Clock][]} */
  let shown = [];

  /** @param {Overview} overview */
  function show({ matches: { total, items }, nodes }) {
    if (items.length === 0 && offset() > 0) {
      goTo(Math.floor((total - 1) / PAGE_SIZE) * PAGE_SIZE);
      return;
    }
    filters.offerNodes(nodes.map((node) => [node.id, addressOf(node)]));
    shown = list.show(items).map((tr, i) => [tr, items[i]]);
    fill(range, `${count(offset() + 1)}–${count(offset() + items.length)} of ${count(total)}`);
    pager.hidden = items.length === total;
    /* Not `disabled`, which would drop the focus. */
    previous.ariaDisabled = String(offset() === 0);
    next.ariaDisabled = String(offset() + items.length >= total);
  }

  const element = card({ title: 'Live matches', tools: pager }, filters.element, list.element);
  element.classList.add('matches');
  const tick = (/** @type {number} */ ageMs) =>
    shown.forEach(([tr, clock]) => advance(tr, clock, ageMs));
  return { element, show, tick };
}
