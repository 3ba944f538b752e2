/** @file Scheduling arena tournaments, and their standings. */
import { get, idempotentPost } from '../../common/api.js';
import { asyncContent, button, card, facts, link } from '../../common/components.js';
import { choice, confirmAction, field, reasonField } from '../../common/form.js';
import { CLOCKS, MODES } from '../../common/labels.js';
import { hrefOf } from '../../common/route.js';
import { fetchedTable, pagedTable } from '../../common/table.js';
import { dayAndTime, MINUTE_MS } from '../../common/time.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Member, View, Visit } from '../shell/app.js' */

/**
 * @typedef {object} Arena
 * @property {string} id
 * @property {string} name
 * @property {string} status
 * @property {string} mode
 * @property {string} clock
 * @property {string} starts_at
 * @property {string} ends_at
 * @property {number} players
 */

/** @typedef {{place: number, username: string, status: string, score: number, sheet: number[]}} Line */

/** @param {Member} member */
const mayAct = (member) => member.role !== 'auditor';

/** @param {Arena} arena */
const gameOf = ({ mode, clock }) => `${MODES[mode]}, ${CLOCKS[clock]}`;

/** @type {Column<Arena>[]} */
const COLUMNS = [
  { title: 'Name', cell: ({ id, name }) => link(hrefOf(`/arenas/${id}`), name) },
  { title: 'Game', cell: gameOf },
  { title: 'Starts (UTC)', kind: 'short', cell: ({ starts_at }) => dayAndTime(starts_at) },
  { title: 'Ends (UTC)', kind: 'short', cell: ({ ends_at }) => dayAndTime(ends_at) },
  { title: 'Status', kind: 'short', cell: ({ status }) => status },
  { title: 'Players', kind: 'number', cell: ({ players }) => `${players}` },
];

/** @type {Column<Line>[]} */
const STANDING_COLUMNS = [
  { title: 'Player', cell: ({ place, username }) => `${place}. ${username}` },
  { title: 'Status', kind: 'short', cell: ({ status }) => status },
  { title: 'Games', cell: ({ sheet }) => sheet.join(' ') },
  { title: 'Score', kind: 'number', cell: ({ score }) => `${score}` },
];

function schedule() {
  const send = idempotentPost('/v1/staff/arenas');
  confirmAction({
    title: 'Schedule a tournament',
    summary: 'Its games are free and rated. Players see it at once.',
    fields: [
      field('Name', { name: 'name', required: true, hint: 'Give a name of up to 80 letters.' }),
      choice('Mode', 'mode', MODES),
      choice('Clock', 'clock', CLOCKS, '3m'),
      field('Start in UTC, or blank for now', {
        name: 'start',
        key: 'starts_at',
        type: 'datetime-local',
        hint: 'Give a time that is still to come, within 366 days.',
      }),
      field('Length in minutes', {
        name: 'minutes',
        type: 'number',
        min: 1,
        max: 720,
        value: 60,
        required: true,
      }),
      reasonField(),
    ],
    verb: 'Schedule',
    async act({ start, minutes, ...plan }) {
      const starts_at = start ? `${start}:00Z` : undefined;
      await send({ ...plan, starts_at, duration_ms: Number(minutes) * MINUTE_MS });
      return `${plan.name} is scheduled.`;
    },
  });
}

/** @param {Arena} arena */
function cancel({ id, name }) {
  const send = idempotentPost(`/v1/staff/arenas/${id}/cancel`);
  confirmAction({
    title: `Call off ${name}`,
    summary: 'Nobody is paired again, and nobody wins. Games under way finish, and score nothing.',
    fields: reasonField(),
    verb: 'Call off',
    async act({ reason }) {
      await send({ reason });
      return `${name} is called off.`;
    },
  });
}

/**
 * @param {string} status
 * @param {string} none
 */
const list = (status, none) => fetchedTable('/v1/staff/arenas', COLUMNS, none, { status });

/** @param {Visit} visit */
const arenas = ({ member }) => [
  card(
    {
      title: 'Under way and to come',
      tools: mayAct(member) && button('Schedule a tournament', schedule, 'primary'),
    },
    list('current', 'None is scheduled.'),
  ),
  card({ title: 'Over' }, list('finished', 'None has ended yet.')),
];

/** @param {Visit} visit */
const arena = ({ id, member }) =>
  asyncContent(async () => {
    const read = (cursor = '') => get(`/v1/staff/arenas/${id}`, { cursor });
    const more = async (cursor = '') => (await read(cursor)).standings;
    const { arena: shown, standings: first } = await read();
    const open = !['finished', 'cancelled'].includes(shown.status);
    return card(
      {
        title: shown.name,
        tools: open && mayAct(member) && button('Call off', () => cancel(shown)),
      },
      facts({
        Status: shown.status,
        Game: gameOf(shown),
        'Starts (UTC)': dayAndTime(shown.starts_at),
        'Ends (UTC)': dayAndTime(shown.ends_at),
      }),
      pagedTable({ columns: STANDING_COLUMNS, first, more, none: 'Nobody has joined.' }),
    );
  });

const roles = ['ops', 'support', 'auditor'];

/** @type {View[]} */
export const ARENA_VIEWS = [
  { path: '/arenas', title: 'Tournaments', roles, draw: arenas },
  { path: '/arenas/*', title: 'Tournament', roles, draw: arena },
];
