/** @file Codes, times and nodes as the ops page names them. */
import { link } from '../../common/components.js';
import { seatNames } from '../../common/labels.js';
import { timelineHref } from '../../common/route.js';

/** @import { Clock, LiveNode } from './types.js' */

/** @type {Record<string, string>} */
const CAUSES = {
  crash: 'Node died',
  database: 'Database away',
  stall: 'Node stalled',
  network: 'Mass disconnect',
  disconnect: 'All players dropped',
  operator: 'Declared incident',
  handover: 'Handover',
  awaiting_player: 'Awaiting a player',
};

/** @param {string} cause */
export const causeName = (cause) => CAUSES[cause] ?? cause;

/**
 * Who is still in: the seat to move, its partner if it has one, and its opponents.
 * @param {Clock} clock
 */
export function sidesOf({ seats, format, out, turn }) {
  const names = seatNames(seats);
  const mate = format === 'teams' ? (turn + 2) % seats.length : -1;
  const opponents = names.filter((_, seat) => ![turn, mate, ...out].includes(seat));
  const partner = mate >= 0 ? `with ${names[mate]}, ` : '';
  return { mover: names[turn], others: `${partner}against ${opponents.join(', ')}` };
}

/** @param {string} id */
export const matchLink = (id) => link(timelineHref(id), id);

/**
 * With its path, since nodes behind one proxy share a host.
 * @param {LiveNode} node
 */
export const addressOf = (node) => node.socket_url.replace(/^wss?:\/\/|\/v1\/ws$/g, '');

/**
 * Its address while it lives, and its id afterwards.
 * @param {LiveNode[]} nodes
 * @param {string} id
 */
export function nodeName(nodes, id) {
  const node = nodes.find((each) => each.id === id);
  return node ? addressOf(node) : id;
}

/** @param {string} time RFC 3339, in UTC */
export const timeOfDay = (time) => time.slice('YYYY-MM-DDT'.length, 'YYYY-MM-DDTHH:MM:SS'.length);

/** @param {number} ms */
export function durationText(ms) {
  const seconds = Math.floor(ms / 1000);
  if (seconds < 120) {
    return seconds < 1 ? 'under 1\u00a0s' : `${seconds}\u00a0s`;
  }
  const minutes = Math.floor(seconds / 60);
  return minutes < 120 ? `${minutes}\u00a0min` : `${Math.floor(minutes / 60)}\u00a0h`;
}
