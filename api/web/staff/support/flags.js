/** @file The queue of fair-play flags, and one flag with its evidence. */
import { get } from '../../common/api.js';
import { asyncContent, card, facts, link, notice, row } from '../../common/components.js';
import { counted, moneyWithCode } from '../../common/money.js';
import { hrefOf } from '../../common/route.js';
import { pagedTable, table } from '../../common/table.js';
import { ago, dayAndTime } from '../../common/time.js';
import { actionButton } from '../shell/action.js';
import { idLink, playerLink } from '../shell/links.js';
import { quoted } from './conduct.js';
import { engineEvidence } from './engine-evidence.js';
import { outcome } from './labels.js';
import { restitution } from './restitution.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Visit } from '../shell/app.js' */
/** @import { EngineEvidence, EngineFacts } from './engine-evidence.js' */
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
 * @property {{games: number, staked: number, net: number, given_up: number, reports: number} & EngineFacts} facts
 * @property {{at: string, by: string, reason: string} | null} decision
 */

/** @typedef {{match_id: string, at: string, reporter: Player, note: string | null}} Suspicion */
/**
 * @typedef {Flag & {matches: (Match & {moves: number})[], reports: Suspicion[],
 *   analysis: EngineEvidence | null}} Evidence
 */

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
    case 'engine_help':
      return `${one} played like an engine in ${counted(games, 'staked win')}`;
    default:
      return `${one} was reported for outside help ${counted(reports, 'time')}`;
  }
}

/** @param {Flag} flag */
const effect = ({ holds_withdrawals }) => (holds_withdrawals ? 'Held' : 'Not held');

/** @type {Column<Flag>[]} */
export const FLAG_COLUMNS = [
  { title: 'Flag', kind: 'short', cell: ({ id }) => link(hrefOf(`/flags/${id}`), id) },
  { title: 'Raised', kind: 'short', cell: ({ raised_at }) => ago(raised_at) },
  { title: 'Finding', cell: finding },
  { title: 'Status', kind: 'short', cell: ({ status }) => STATUSES[status] },
  { title: 'Withdrawals', kind: 'short', cell: effect },
];

/** @param {Visit} visit */
export const flags = ({ query: { status = 'open', player_id } }) =>
  asyncContent(async () => {
    const more = (cursor = '') => get('/v1/staff/flags', { status, player_id, cursor });
    const first = await more();
    const others = Object.entries(STATUSES).filter(([name]) => player_id || name !== status);
    return card(
      {
        title: `${player_id ? `All flags of ${player_id}` : `${STATUSES[status]} flags`}, newest first`,
        tools: row(others.map(([name, words]) => link(hrefOf('/flags', { status: name }), words))),
      },
      pagedTable({ columns: FLAG_COLUMNS, first, more, none: 'There are none.' }),
    );
  });

/**
 * @param {Flag} flag
 * @param {boolean} confirmed
 */
function decisionButton({ id }, confirmed) {
  const verb = confirmed ? 'Confirm' : 'Clear';
  return actionButton({
    label: verb,
    title: `${verb} ${id}`,
    summary: confirmed
      ? 'Their withdrawals are held for finance until the flag is cleared. No money moves.'
      : 'These games are not evidence again. Finance still decides the withdrawals already held.',
    path: `flags/${id}/decision`,
    body: () => ({ confirmed }),
    done: () => `${id} is ${confirmed ? 'confirmed' : 'cleared'}.`,
  });
}

/** @param {Evidence} shown */
function evidence(shown) {
  /** @type {Column<Evidence['matches'][0]>[]} */
  const games = [
    { title: 'Match', kind: 'short', cell: ({ id }) => idLink(id) },
    { title: 'Opened (UTC)', kind: 'short', cell: ({ created_at }) => dayAndTime(created_at) },
    { title: 'Result', cell: outcome },
    { title: 'Moves', kind: 'number', cell: ({ moves }) => `${moves}` },
    { title: 'Stake', kind: 'number', cell: ({ stake }) => moneyWithCode(stake) },
  ];
  /** @type {Column<Suspicion>[]} */
  const reports = [
    { title: 'By', kind: 'short', cell: ({ reporter }) => playerLink(reporter) },
    { title: 'Match', kind: 'short', cell: ({ match_id }) => idLink(match_id) },
    { title: 'Note', cell: ({ note }) => quoted(note) },
  ];
  return [
    facts({
      Player: playerLink(shown.player),
      Opponent: shown.other && playerLink(shown.other),
      'Raised (UTC)': dayAndTime(shown.raised_at),
      Withdrawals: effect(shown),
    }),
    ...(shown.analysis ? engineEvidence(shown.facts, shown.analysis, shown.matches) : []),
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
    const found = card(
      { title: finding(shown), tools },
      decision &&
        notice(
          'plain',
          `${STATUSES[status]} by ${decision.by}, ${dayAndTime(decision.at)} UTC.`,
          quoted(decision.reason),
        ),
      evidence(shown),
    );
    return [restitution(shown, member), found];
  });
