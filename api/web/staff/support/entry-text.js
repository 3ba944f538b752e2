/** @file What each entry of a timeline says. */
import { bankMs, seatNames, stepInWords } from '../../common/labels.js';
import { counted, moneyWithCode } from '../../common/money.js';
import {
  durationText,
  howClosed,
  interventionText,
  outcome,
  roundTrips,
  sentence,
  timeOfDay,
  whatWasSent,
  whyPaused,
  whyRefused,
} from './labels.js';

/** @import { Entry, Timeline } from './types.js' */

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {string} [detail]
 * @property {'theirs' | 'ours' | 'major'} [look] trouble on either side, or a turning point
 */

/** @typedef {(entry: Entry, who: string, timeline: Timeline) => Line} Describer */

/** @type {Record<string, string>} */
const POSTINGS = {
  stake: 'Stakes taken',
  payout: 'Pot paid out',
  refund: 'Stakes returned',
  goodwill: 'Goodwill paid',
  restitution: 'Losses to a cheat returned, for this and any other games',
};

/** @param {(string | false | undefined)[]} parts */
const joined = (...parts) => parts.filter(Boolean).join(' ');

/** @param {Entry} event */
const due = ({ deadline_at }) => deadline_at && `Next move due by ${timeOfDay(deadline_at)}.`;

/** @param {Entry} entry */
const timeToReturn = ({ return_ms }) =>
  return_ms !== undefined && `${durationText(return_ms)} to come back.`;

/**
 * @param {string} account
 * @param {Timeline} timeline
 */
function holderOf(account, { players }) {
  const player = players.find(({ id }) => account.endsWith(`:${id}`));
  return player?.username ?? (account.includes('escrow') ? 'the pot' : 'the house');
}

/**
 * Only a staked game has a bank apart from its turn. The bank pays for what is gone of each turn.
 * @param {Entry} moved
 * @param {Timeline} timeline
 */
function bankLeft({ seat, seq }, { entries, clock, stake, turn_ms }) {
  if (stake === 0 || bankMs(clock) === 0) {
    return false;
  }
  const leftMs = entries
    .filter((entry) => entry.kind === 'moved' && entry.seat === seat && entry.seq <= seq)
    .reduce((ms, { left_ms }) => ms - Math.min(ms, turn_ms) + left_ms, bankMs(clock));
  return `${durationText(leftMs)} in the bank.`;
}

/** @type {Describer} */
const refusal = (entry, who) => ({
  text: `${who}'s ${whatWasSent(entry)} was refused`,
  detail: joined(
    sentence(whyRefused(entry)),
    entry.left_ms >= 0 && `${durationText(entry.left_ms)} left.`,
  ),
  look: 'theirs',
});

/** @type {Describer} */
function detached(entry, who) {
  if (entry.code === 'superseded') {
    return { text: `${who}'s connection gave way to a newer one`, detail: roundTrips(entry) };
  }
  if (entry.code === 'handed_over') {
    return { text: `Our server let go of ${who}`, detail: roundTrips(entry), look: 'ours' };
  }
  const detail = joined(timeToReturn(entry), roundTrips(entry));
  return { text: `${who}'s connection ${howClosed(entry)}`, detail, look: 'theirs' };
}

/** @type {Record<string, Describer>} */
const DESCRIBERS = {
  started: (entry) => ({ text: 'The match started', detail: due(entry), look: 'major' }),
  moved: (entry, who, timeline) => ({
    text: stepInWords(entry, who),
    detail: joined(
      `Took ${durationText(entry.used_ms)}, with ${durationText(entry.left_ms)} left.`,
      bankLeft(entry, timeline),
      due(entry),
    ),
  }),
  eliminated: (entry, who) => ({
    text: stepInWords(entry, who),
    detail: due(entry),
    look: 'major',
  }),
  undone: (entry, who) => ({ text: stepInWords(entry, who), detail: due(entry) }),
  paused: (entry) => ({
    text: `Paused: ${whyPaused(entry)}`,
    detail: joined(
      entry.symptom_ms > 0 && `It began ${durationText(entry.symptom_ms)} earlier.`,
      'No clock ran.',
    ),
    look: 'ours',
  }),
  resumed: (entry, _, { players }) => ({
    text: `Resumed, with ${durationText(entry.remaining_ms)} for ${seatNames(players)[entry.turn]}`,
    detail: due(entry),
    look: 'ours',
  }),
  deadline: ({ reason }, who) => ({
    text:
      reason === 'timeout'
        ? `${who}'s turn ran out`
        : `${who ? `${who}'s` : 'The'} time to come back ran out`,
    look: 'major',
  }),
  ended: (_entry, _who, timeline) => ({ text: outcome(timeline), look: 'major' }),
  refused: refusal,
  untimely: refusal,
  delayed: ({ delay_ms }, who) => ({
    text: `We took ${durationText(delay_ms)} to announce ${who}'s move`,
    detail: 'No clock ran meanwhile.',
    look: 'ours',
  }),
  attached: ({ status, new_address, left_ms }, who) => ({
    text: `${who} connected${status === 'ended' ? ' after the end' : ''}`,
    detail: joined(
      new_address && 'From another address than before.',
      left_ms < 0 && `${durationText(left_ms)} after the deadline.`,
    ),
  }),
  detached,
  silent: (entry, who) => ({
    text: `${who} had been silent for ${durationText(entry.quiet_ms)}`,
    detail: joined(timeToReturn(entry), roundTrips(entry)),
    look: 'theirs',
  }),
  heard: ({ quiet_ms }, who) => ({
    text: `${who} was heard again, after ${durationText(quiet_ms)}`,
  }),
  slow: (entry, who) => ({
    text: `${who}'s connection turned slow`,
    detail: roundTrips(entry),
    look: 'theirs',
  }),
  connected: (entry, who) => ({
    text: `${who}'s connection as their game ended`,
    detail: `Last heard ${durationText(entry.quiet_ms)} before. ${roundTrips(entry)}`,
  }),
  dropped: ({ count, of }, who) => ({
    text: `${counted(count, 'note')} about ${who} not kept from here on`,
    detail: `There were too many of the kind “${of}”.`,
    look: 'theirs',
  }),
  posting: ({ transaction: { id, kind, transfers } }, _, timeline) => ({
    text: `${POSTINGS[kind] ?? kind} (${id})`,
    detail: transfers
      .map(
        (
          /** @type {{debit: string, credit: string, amount: number}} */ { debit, credit, amount },
        ) =>
          `${moneyWithCode(amount)} from ${holderOf(debit, timeline)} to ${holderOf(credit, timeline)}.`,
      )
      .join(' '),
  }),
  proposal: ({ proposal: { id, proposer, amount, status, reason } }, who) => ({
    text: `${proposer} proposed goodwill of ${moneyWithCode(amount)} for ${who} (${id}, ${status})`,
    detail: `Reason: ${reason}`,
  }),
  intervention: (entry) => ({
    text: interventionText(entry),
    detail: `Reason: ${entry.intervention.reason}`,
    look: 'ours',
  }),
};

/**
 * @param {Entry} entry
 * @param {Timeline} timeline
 * @returns {Line}
 */
export function lineOf(entry, timeline) {
  const who = seatNames(timeline.players)[entry.seat] ?? '';
  return DESCRIBERS[entry.kind]?.(entry, who, timeline) ?? { text: entry.kind };
}
