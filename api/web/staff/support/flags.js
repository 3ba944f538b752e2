/** @file The queue of fair-play flags, and one flag with its evidence. */
import { get, idempotentPost } from '../../common/api.js';
import { asyncContent, button, card, facts, link, notice, row } from '../../common/components.js';
import { confirmAction, reasonField } from '../../common/form.js';
import { counted, moneyWithCode } from '../../common/money.js';
import { hrefOf, timelineHref } from '../../common/route.js';
import { pagedTable, table } from '../../common/table.js';
import { ago, dayAndTime } from '../../common/time.js';
import { quoted } from './conduct.js';
import { outcome } from './labels.js';
import { playerLink } from './players.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Member, Visit } from '../shell/app.js' */
/** @import { Match, Player } from './types.js' */

/**
 * @typedef {object} Flag
 * @property {string} id
 * @property {string} kind
 * @property {string} status
 * @property {string} raised_at
 * @property {boolean} holds_withdrawals
 * @property {Player} player
 * @property {Player | null} other
 * @property {{games: number, staked: number, net: number, given_up: number, reports: number}} facts
 * @property {{at: string, by: string, reason: string} | null} decision
 */

/** @typedef {{match_id: string, at: string, reporter: Player, note: string | null}} Suspicion */
/** @typedef {Flag & {matches: (Match & {moves: number})[], reports: Suspicion[]}} Evidence */

/** @type {Record<string, string>} */
const STATUSES = { open: 'Open', confirmed: 'Confirmed', cleared: 'Cleared' };

/** @param {Flag} flag */
function finding({ kind, player, other, facts: { games, staked, net, given_up, reports } }) {
  const [one, two, played] = [player.username, other?.username, counted(games, 'staked game')];
  switch (kind) {
    case 'one_way':
      return `${one} lost ${moneyWithCode(net)} net to ${two}, of ${moneyWithCode(staked)} in ${played}`;
    case 'early_resignations':
      return `${one} gave up early in ${given_up} of ${played}${two ? ` against ${two}` : ''}`;
    case 'shared_address':
      return `${one} and ${two} played ${played} from one address`;
    default:
      return `${one} was reported for outside help ${counted(reports, 'time')}`;
  }
}

/** @param {Flag} flag */
const effect = ({ holds_withdrawals }) => (holds_withdrawals ? 'Held' : 'Not held');

/** @type {Column<Flag>[]} */
const COLUMNS = [
  { title: 'Flag', kind: 'short', cell: ({ id }) => link(hrefOf(`/flags/${id}`), id) },
  { title: 'Raised', kind: 'short', cell: ({ raised_at }) => ago(raised_at) },
  { title: 'Finding', cell: finding },
  { title: 'Withdrawals', kind: 'short', cell: effect },
];

/** @param {Visit} visit */
export const flags = ({ query: { status = 'open' } }) =>
  asyncContent(async () => {
    const more = (cursor = '') => get('/v1/staff/flags', { status, cursor });
    const first = await more();
    const others = Object.entries(STATUSES).filter(([name]) => name !== status);
    return card(
      {
        title: `${STATUSES[status]} flags, newest first`,
        tools: row(others.map(([name, words]) => link(hrefOf('/flags', { status: name }), words))),
      },
      pagedTable({ columns: COLUMNS, first, more, none: 'There are none.' }),
    );
  });

/**
 * @param {Flag} flag
 * @param {boolean} confirmed
 */
function decisionButton({ id }, confirmed) {
  const verb = confirmed ? 'Confirm' : 'Clear';
  return button(verb, () => {
    const send = idempotentPost(`/v1/staff/flags/${id}/decision`);
    confirmAction({
      title: `${verb} ${id}`,
      summary: confirmed
        ? 'Each withdrawal is held for finance until the flag is cleared. No money moves.'
        : 'These games are not evidence again. Finance still decides the withdrawals already held.',
      fields: reasonField(),
      verb,
      async act({ reason }) {
        await send({ confirmed, reason });
        return `${id} is ${confirmed ? 'confirmed' : 'cleared'}.`;
      },
    });
  });
}

/**
 * Finance reads players and matches on its own pages.
 * @param {Evidence} shown
 * @param {Member} member
 */
function evidence(shown, { role }) {
  const finance = role === 'finance';
  const who = (/** @type {Player} */ one) => (finance ? one.username : playerLink(one));
  const game = (/** @type {string} */ id) =>
    link(finance ? hrefOf(`/matches/${id}`) : timelineHref(id), id);
  /** @type {Column<Evidence['matches'][0]>[]} */
  const games = [
    { title: 'Match', kind: 'short', cell: ({ id }) => game(id) },
    { title: 'Opened (UTC)', kind: 'short', cell: ({ created_at }) => dayAndTime(created_at) },
    { title: 'Result', cell: outcome },
    { title: 'Moves', kind: 'number', cell: ({ moves }) => `${moves}` },
    { title: 'Stake', kind: 'number', cell: ({ stake }) => moneyWithCode(stake) },
  ];
  /** @type {Column<Suspicion>[]} */
  const reports = [
    { title: 'By', kind: 'short', cell: ({ reporter }) => who(reporter) },
    { title: 'Match', kind: 'short', cell: ({ match_id }) => game(match_id) },
    { title: 'Note', cell: ({ note }) => quoted(note) },
  ];
  return [
    facts({
      Player: who(shown.player),
      Opponent: shown.other && who(shown.other),
      'Raised (UTC)': dayAndTime(shown.raised_at),
      Withdrawals: effect(shown),
    }),
    shown.reports.length > 0 && table(reports, shown.reports),
    table(games, shown.matches),
  ];
}

/** @param {Visit} visit */
export const flag = ({ id, member }) =>
  asyncContent(async () => {
    /** @type {Evidence} */
    const shown = await get(`/v1/staff/flags/${id}`);
    const { status, decision } = shown;
    const tools =
      member.role !== 'auditor' &&
      status !== 'cleared' &&
      row(status === 'open' && decisionButton(shown, true), decisionButton(shown, false));
    return card(
      { title: finding(shown), tools },
      decision &&
        notice(
          'plain',
          `${STATUSES[status]} by ${decision.by}, ${dayAndTime(decision.at)} UTC.`,
          quoted(decision.reason),
        ),
      evidence(shown, member),
    );
  });
