/** @file The answer to "I lost unfairly": what happened at the end, and whether we had a part in it. */
import { notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { seatNames } from '../../common/labels.js';
import { counted } from '../../common/money.js';
import {
  durationText,
  howClosed,
  interventionText,
  roundTrips,
  timeOfDay,
  whatWasSent,
  whyPaused,
  whyRefused,
} from './labels.js';

/** @import { Entry, Timeline } from './types.js' */

const LISTED_MAX = 5;

/** @param {string[]} kinds */
const isOf =
  (...kinds) =>
  (/** @type {Entry} */ entry) =>
    kinds.includes(entry.kind);

/** @param {(string | false | undefined)[]} items */
const list = (items) =>
  html(
    'ul',
    {},
    items.map((item) => item && html('li', {}, item)),
  );

/** @param {Entry[]} entries */
const lastTurnOf = (entries) =>
  entries.slice(entries.findLastIndex(isOf('started', 'moved', 'undone')) + 1);

/**
 * @param {Entry[]} theirs
 * @param {string} decidedAt
 */
function connectionAt(theirs, decidedAt) {
  const changes = theirs.filter(isOf('attached', 'detached', 'silent', 'heard'));
  const last = changes.findLast(({ at }) => at <= decidedAt);
  const back = changes.find((entry) => entry.at > decidedAt && isOf('attached', 'heard')(entry));
  const held = theirs.find(isOf('connected'));
  const before = durationText(Date.parse(decidedAt) - Date.parse(last?.at ?? decidedAt));
  const returned =
    back && `They were back ${durationText(Date.parse(back.at) - Date.parse(decidedAt))} too late.`;
  if (last?.kind === 'silent') {
    const quiet = Date.parse(decidedAt) - Date.parse(last.at) + last.quiet_ms;
    return [
      `We had heard nothing from them for ${durationText(quiet)}. ${roundTrips(last)}`,
      returned,
    ];
  }
  if (last?.kind === 'detached') {
    const how = last.code === 'closed' ? howClosed(last) : 'ended as the match changed servers';
    return [`Their connection ${how}, ${before} before the deadline.`, returned];
  }
  return [
    held &&
      `They were connected, and last heard ${durationText(held.quiet_ms)} before their game ended. ${roundTrips(held)}`,
  ];
}

/**
 * What a player who lost by a deadline did, and what their connection was like.
 * @param {Timeline} timeline
 * @param {Entry} deadline
 */
function lossByDeadline({ entries, players }, deadline) {
  const { seat } = deadline;
  const before = entries.slice(0, entries.indexOf(deadline));
  /* The notes on an account with several seats stand at its first. */
  const isTheirs = (/** @type {Entry} */ entry) => players[entry.seat]?.id === players[seat].id;
  const sent = [...lastTurnOf(before), ...entries.slice(before.length)].filter(
    (entry) => isTheirs(entry) && isOf('refused', 'untimely')(entry) && entry.move !== undefined,
  );
  const inTime = sent.filter(({ at }) => at <= deadline.at);
  const [late, refused] = [sent.find(({ at }) => at > deadline.at), inTime.at(-1)];
  const start = before.findLast(({ remaining_ms }) => remaining_ms !== undefined);
  const byTime = deadline.reason === 'timeout';
  const name = seatNames(players)[seat];
  const headline = byTime
    ? `${name} had ${durationText(start?.remaining_ms)} to move, until ${timeOfDay(deadline.at)}.`
    : `${name} had until ${timeOfDay(deadline.at)} to come back.`;
  return notice(
    'plain',
    headline,
    list([
      refused &&
        `We refused ${counted(inTime.length, 'move')} of theirs in that turn, lastly the ${whatWasSent(refused)}: ${whyRefused(refused)}.`,
      late && `Their ${whatWasSent(late)} was refused: ${whyRefused(late)}.`,
      byTime && sent.length === 0 && 'No move of theirs is on record for that turn.',
      ...connectionAt(entries.filter(isTheirs), deadline.at),
    ]),
  );
}

/** @param {Entry} entry */
function ourPartIn(entry) {
  switch (entry.kind) {
    case 'paused':
      return entry.cause !== 'awaiting_player' && `Paused, since ${whyPaused(entry)}.`;
    case 'delayed':
      return `We took ${durationText(entry.delay_ms)} to announce a move. No clock ran meanwhile.`;
    case 'intervention':
      return (
        entry.intervention.began_at !== null &&
        `${interventionText(entry)}: “${entry.intervention.reason}”`
      );
    default:
      return false;
  }
}

/** @param {Timeline} timeline */
function ourSide({ entries, result }) {
  const ours = entries.filter(ourPartIn);
  if (ours.length === 0 && result?.reason !== 'incident') {
    const detail = 'There is no pause, incident, intervention or slow answer on record.';
    return notice(
      'good',
      `Nothing on our side ${result ? 'touched' : 'has touched'} this match.`,
      detail,
    );
  }
  const inLastTurn = result?.outcome === 'void' || lastTurnOf(entries).some(ourPartIn);
  const putOut = entries.some(
    ({ kind }, i) => kind === 'eliminated' && lastTurnOf(entries.slice(0, i)).some(ourPartIn),
  );
  const ofEnding = inLastTurn ? ' in its last turn' : ', though not in its last turn';
  const when = putOut ? ' in a turn in which a player went out' : result ? ofEnding : '';
  return notice(
    'warn',
    `Something on our side touched this match${when}.`,
    list([
      ours.length > LISTED_MAX &&
        `${counted(ours.length - LISTED_MAX, 'earlier one is', 'earlier ones are')} below.`,
      ...ours.slice(-LISTED_MAX).map((entry) => `${timeOfDay(entry.at)}: ${ourPartIn(entry)}`),
      result?.reason === 'incident' && 'It could not go on, so those still in got any stakes back.',
    ]),
  );
}

/** @param {Timeline} timeline */
function gaps({ entries, players, result }) {
  const unnoted = players.filter(
    ({ id, computer }, seat) =>
      !computer &&
      players.findIndex((other) => other.id === id) === seat &&
      !entries.some((entry) => entry.kind === 'attached' && entry.seat === seat),
  );
  const items = [
    entries.some(isOf('dropped')) &&
      'There were too many notes of some kind, and not all were kept.',
    entries.some(({ cause }) => cause === 'crash') &&
      'A server that goes down loses the notes that it had not stored.',
    ...unnoted.map(
      ({ username }) =>
        result !== null &&
        `There are no notes about ${username}: they have expired, been erased, or not been stored yet.`,
    ),
  ];
  return (
    items.some(Boolean) && notice('warn', 'Refusals and connections may be missing.', list(items))
  );
}

/** @param {Timeline} timeline */
export function summary(timeline) {
  const losses = timeline.entries
    .filter(({ kind, seat }) => kind === 'deadline' && seat !== undefined)
    .map((deadline) => lossByDeadline(timeline, deadline));
  return [...losses, ourSide(timeline), gaps(timeline)];
}
