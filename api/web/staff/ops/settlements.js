/** @file The latest endings, and what each paid. */
import { seatNames } from '../../common/game-words.js';
import { money } from '../../common/money.js';
import { aside, card } from '../../common/parts.js';
import { dayAndTime } from '../../common/time.js';
import { liveTable } from './live.js';
import { matchLink, timeOfDay } from './words.js';

/** @import { Overview, Settlement } from './types.js' */

/** @type {Record<string, string>} */
const REASONS = {
  goal: 'at the goal',
  timeout: 'on time',
  resigned: 'by resignation',
  abandoned: 'by absence',
  repetition: 'by repetition',
  no_moves: 'with no move left',
  move_cap: 'at the move limit',
  incident: 'after an incident',
  operator: 'by an operator',
};

/** @param {Settlement} settlement */
function verdict({ seats, result: { outcome, reason, winners } }) {
  const names = winners.map((seat) => seatNames(seats)[seat]).join(' and ');
  const headline = outcome === 'win' ? `${names} won` : outcome === 'draw' ? 'Drawn' : 'Void';
  return [headline, ' ', aside(REASONS[reason] ?? reason)];
}

/** @param {Settlement} settlement */
function payment({ stake, paid, fee, result }) {
  const refunded = fee > 0 ? `refunded, fee ${money(fee)}` : 'refunded';
  return stake === 0
    ? aside('Free')
    : [money(paid), aside(result.outcome === 'win' ? `fee ${money(fee)}` : refunded)];
}

export function settlementsCard() {
  /** @type {import('../../common/table.js').Column<Settlement & {when: string}>[]} */
  const columns = [
    {
      title: 'Match',
      kind: 'short',
      cell: ({ match_id, when }) => [matchLink(match_id), aside(when)],
    },
    { title: 'Result', cell: verdict },
    { title: 'Paid', kind: 'number', cell: payment },
  ];
  const list = liveTable(columns, { none: 'No match has ended yet.' });

  /** @param {Overview} overview */
  function show({ at: now, settlements }) {
    const today = now.slice(0, 'YYYY-MM-DD'.length);
    const when = (/** @type {string} */ at) => (at.startsWith(today) ? timeOfDay : dayAndTime)(at);
    list.show(settlements.map((each) => ({ ...each, when: when(each.at) })));
  }
  const element = card({ title: 'Settlements', tools: aside('Newest first') }, list.element);
  element.classList.add('settlements');
  return { element, show };
}
