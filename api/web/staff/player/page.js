/** @file One player: all that staff decide on, and their matches. */
import { get } from '../../common/api.js';
import { aside, asyncContent, card, empty, facts, link } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { money, moneyWithCode } from '../../common/money.js';
import { hrefOf } from '../../common/route.js';
import { fetchedTable, table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { playersCalled } from '../shell/fields.js';
import { allowed, idLink, playerLink } from '../shell/links.js';
import { mayAct, suspensionButton } from '../support/actions.js';
import { CONDUCT_ROLES, conductCard } from '../support/conduct.js';
import { FLAG_COLUMNS } from '../support/flags.js';
import { outcome } from '../support/labels.js';
import { blockNotices } from './blocks.js';
import { limitsCard } from './limits.js';
import { balanceFigures, moneyCards } from './money.js';
import { accountStatus } from './search.js';
import { verificationCard } from './verification.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Member, Visit } from '../shell/app.js' */
/** @import { Match } from '../support/types.js' */
/** @import { File } from './types.js' */

/**
 * @param {string} id the player's
 * @returns {Column<Match>[]}
 */
const matchColumns = (id) => [
  { title: 'Match', kind: 'short', cell: (match) => idLink(match.id) },
  { title: 'Opened (UTC)', kind: 'short', cell: ({ created_at }) => dayAndTime(created_at) },
  {
    title: 'With',
    cell: ({ players }) =>
      players
        .filter((other) => other.id !== id)
        .flatMap((other, i) => [i > 0 && ', ', playerLink(other)]),
  },
  { title: 'Stake', kind: 'number', cell: ({ stake }) => moneyWithCode(stake) },
  { title: 'Result', cell: outcome },
];

/** @param {string} id */
const matchesCard = (id) =>
  card(
    { title: 'Matches', tools: aside('Newest first') },
    fetchedTable(`/v1/staff/players/${id}/matches`, matchColumns(id), 'They have not played yet.'),
  );

/** @type {Column<File['other_accounts'][0]>[]} */
const ACCOUNT_COLUMNS = [
  { title: 'Player', cell: ({ player }) => [playerLink(player), aside(player.id)] },
  { title: 'Account', cell: ({ player }) => accountStatus(player) },
  { title: 'Available', kind: 'number', cell: ({ available }) => money(available) },
  { title: 'Owes', kind: 'number', cell: ({ owed }) => money(owed) },
];

/**
 * @param {File} file
 * @param {Member} member
 */
function accountCard(file, member) {
  const { id, username, created_at, terms_version, match_id, suspended } = file;
  const suspend =
    mayAct(member) && !suspended && suspensionButton({ ...file, charged_back: false });
  const log = allowed.paths.includes('/log') && link(hrefOf('/log', { subject: id }), 'Staff log');
  return card(
    { title: username, tools: suspend || log },
    blockNotices(file, member),
    facts({
      'Joined (UTC)': dayAndTime(created_at),
      'Terms accepted': terms_version ? `Version ${terms_version}` : 'None',
      'Seated in': match_id && idLink(match_id),
    }),
  );
}

/** @param {File} file */
const flagsCard = ({ id, flags }) =>
  card(
    { title: 'Fair play', tools: link(hrefOf('/flags', { player_id: id }), 'All their flags') },
    flags.length > 0 ? table(FLAG_COLUMNS, flags) : empty('No flag stands.'),
  );

/** @param {Visit} visit */
async function wholeFile({ id, member }) {
  const [found, conduct] = await Promise.all([
    get(`/v1/staff/players/${id}`),
    CONDUCT_ROLES.includes(member.role) && get(`/v1/staff/players/${id}/conduct`),
  ]);
  /** @type {File} */
  const file = { ...found, username: found.username ?? `${id} (erased)` };
  const acts = mayAct(member) && found.username !== null;
  const others = file.other_accounts;
  return [
    accountCard(file, member),
    balanceFigures(file),
    html(
      'div',
      { class: 'columns' },
      verificationCard(file, acts),
      limitsCard(file, mayAct(member)),
    ),
    others.length > 0 && card({ title: 'Their other accounts' }, table(ACCOUNT_COLUMNS, others)),
    ...moneyCards(file, member),
    flagsCard(file),
    /* A silence shows among the blocks. */
    conduct && conductCard('Conduct', file, { ...conduct, silenced_until: null }, member),
    matchesCard(id),
  ];
}

/**
 * Ops looks after matches, and is shown no more than a search gives.
 * @param {Visit} visit
 */
async function inBrief({ id }) {
  const found = (await playersCalled(id)).find((each) => each.id === id);
  if (found === undefined) {
    return empty('There is no player with this id.');
  }
  const seat = found.match_id && idLink(found.match_id);
  return [
    card({ title: found.username }, facts({ Account: accountStatus(found), 'Seated in': seat })),
    matchesCard(id),
  ];
}

/** @param {Visit} visit */
export const player = (visit) =>
  asyncContent(() => (visit.member.role === 'ops' ? inBrief(visit) : wholeFile(visit)));
