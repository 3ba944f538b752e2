/** @file Codes and figures in the words that support would use to a player. */
import { FORFEITS, seatNames } from '../../common/labels.js';
import { counted } from '../../common/money.js';

/** @import { Entry } from './types.js' */

/** @type {Record<string, string>} */
const CAUSES = {
  crash: 'our server for this match went down',
  database: 'our database did not answer',
  stall: 'our server stood still',
  network: 'many players lost their connection to us at once',
  disconnect: 'all its players lost their connection at once',
  operator: 'an operator declared an incident',
  handover: 'we moved the match to another server',
  awaiting_player: 'the player to move was not back from the pause before',
};

/** @type {Record<string, string>} */
const REFUSALS = {
  stale_ply: 'it was meant for another turn',
  not_your_turn: 'it was not their turn',
  bad_move: 'that is not the name of a move',
  unreachable: 'the pawn cannot reach that square',
  no_walls_left: 'they had no walls left',
  wall_overlaps: 'it overlaps another wall',
  wall_crosses: 'it crosses another wall',
  wall_seals: 'it would cut a pawn off from its goal',
  wall_blocked: 'a wall that they had not seen was in its way',
  no_smashes_left: 'they had used their hammer',
  no_shifts_left: 'they had no shifts left',
  no_such_wall: 'no wall stood there',
  not_your_wall: 'that wall was not theirs',
  not_attached: 'it came on a connection that did not hold the seat',
  backlog: 'too many of their messages were waiting',
};

/** @type {Record<number, string>} */
const CLOSES = {
  1000: 'closed in good order',
  1001: 'closed as when a page or app is left',
  1005: 'closed in good order',
  1002: 'closed for a fault of protocol',
  1006: 'broke off',
  1007: 'closed for text that was not UTF-8',
  1008: 'closed for sending too fast or reading too slowly',
  1009: 'closed for a message that was too large',
  4401: 'closed because they were signed out',
};

/** @param {number} ms the sign is left out */
export function durationText(ms) {
  const size = Math.abs(ms);
  if (size < 1000) {
    return `${size}\u00a0ms`;
  }
  if (size < 120_000) {
    return `${Math.floor(size / 100) / 10}\u00a0s`;
  }
  const seconds = Math.floor(size / 1000) % 60;
  return `${Math.floor(size / 60_000)}\u00a0min${seconds > 0 ? ` ${seconds}\u00a0s` : ''}`;
}

/** @param {string} time RFC 3339, in UTC */
export const timeOfDay = (time) => time.slice('YYYY-MM-DDT'.length, -'Z'.length);

/** @param {string} text */
export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** @param {Entry} paused */
export const whyPaused = ({ cause }) => CAUSES[cause] ?? cause;

/** @param {Entry} detached */
export const howClosed = ({ close_code }) =>
  `${CLOSES[close_code] ?? 'closed'} (code ${close_code})`;

/** @param {Entry} refused */
export function whatWasSent({ move }) {
  /** @type {Record<string, string>} */
  const unquoted = { '': 'move without text', '?': 'hidden move' };
  return move === undefined
    ? 'resignation'
    : Object.hasOwn(unquoted, move)
      ? unquoted[move]
      : `move “${move}”`;
}

/** @param {Entry} refused */
export function whyRefused({ kind, code, status, left_ms }) {
  /* Whoever is out on time is refused as out of turn, since the others play on. */
  if (kind === 'refused' && !(code === 'not_your_turn' && left_ms < 0)) {
    return REFUSALS[code] ?? code;
  }
  if (left_ms < 0) {
    return `it reached us ${durationText(left_ms)} after the deadline`;
  }
  /** @type {Record<string, string>} */
  const states = {
    paused: 'the match was paused',
    ended: 'the match was over',
    playing: 'the match was already decided',
  };
  return states[status] ?? 'the match had not started';
}

/** @param {Entry} entry */
export function roundTrips({ round_trips: trips }) {
  if (trips === undefined) {
    return 'No ping was answered.';
  }
  const all = `${durationText(trips.mean_ms)} on average, ${durationText(trips.max_ms)} at worst`;
  return `${counted(trips.count, 'round trip')}: ${all}, and lastly ${trips.last_ms.join(', ')}\u00a0ms.`;
}

/** @param {Entry} entry */
export function interventionText({ intervention: { kind, status, began_at, proposer, approver } }) {
  /** @type {Record<string, string>} */
  const requests = {
    incident: 'a pause for an incident',
    void: 'that the match be void',
    drain: 'that its server be drained',
  };
  if (began_at === null) {
    const fate = status === 'waiting' ? 'awaits approval' : 'was not carried out';
    return `${proposer} proposed ${requests[kind]}, which ${fate}`;
  }
  return `${proposer}${approver ? ` and ${approver}` : ''} ordered ${requests[kind]}`;
}

/** @param {import('./types.js').Match} match */
export function outcome({ result, players, status, forfeited_by }) {
  if (result === null) {
    /** @type {Record<string, string>} */
    const states = { playing: 'Being played', paused: 'Paused', closed: 'Closed before it began' };
    return states[status] ?? 'Not started yet';
  }
  const names = seatNames(players);
  const winner = result.winners.map((seat) => names[seat]).join(' and ');
  if (forfeited_by !== null) {
    return `${winner} won: ${names[forfeited_by]} ${FORFEITS[result.reason]}`;
  }
  /** @type {Record<string, string>} */
  const endings = {
    goal: `${winner} won by reaching the goal`,
    abandoned: 'Void: everyone left',
    repetition: 'Drawn by repetition',
    no_moves: 'Drawn: nobody could move',
    move_cap: 'Drawn at the limit of moves',
    incident: 'Void after an incident',
    operator: 'Voided by an operator',
  };
  return endings[result.reason] ?? `${result.outcome} (${result.reason})`;
}
