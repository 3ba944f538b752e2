/** @file The queue of reports about chat, and one report with its context. */
import { get } from '../../common/api.js';
import {
  aside,
  asyncContent,
  card,
  empty,
  facts,
  link,
  notice,
  row,
} from '../../common/components.js';
import { html } from '../../common/dom.js';
import { seatLetter } from '../../common/labels.js';
import { moneyWithCode } from '../../common/money.js';
import { hrefOf, timelineHref } from '../../common/route.js';
import { pagedTable } from '../../common/table.js';
import { ago, dayAndTime } from '../../common/time.js';
import { playerLink } from '../shell/links.js';
import { decisionButtons, mayAct } from './actions.js';
import { conductCard, quoted, reportLink, verdict } from './conduct.js';
import { outcome } from './labels.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Visit } from '../shell/app.js' */
/** @import { ChatLine, Report, ReportInContext } from './types.js' */

/** @type {Column<Report>[]} */
const COLUMNS = [
  { title: 'Report', kind: 'short', cell: reportLink },
  { title: 'Made', kind: 'short', cell: ({ created_at }) => ago(created_at) },
  { title: 'Against', kind: 'short', cell: ({ accused }) => playerLink(accused) },
  { title: 'By', kind: 'short', cell: ({ reporter }) => playerLink(reporter) },
  { title: 'Last line', cell: ({ last_text }) => quoted(last_text) },
];

/** @param {Visit} visit */
export const chatReports = ({ query }) =>
  asyncContent(async () => {
    const decided = query.status === 'decided';
    const status = decided ? 'decided' : 'open';
    const more = (cursor = '') => get('/v1/staff/chat-reports', { status, cursor });
    const first = await more();
    if (decided) {
      const columns = [...COLUMNS, { title: 'Decision', cell: verdict }];
      return card(
        { title: 'Decided, newest first', tools: link(hrefOf('/chat-reports'), 'Open reports') },
        pagedTable({ columns, first, more, none: 'No report has been decided.' }),
      );
    }
    const tools = link(hrefOf('/chat-reports', { status: 'decided' }), 'Decided reports');
    return card(
      { title: 'Open, oldest first', tools },
      pagedTable({ columns: COLUMNS, first, more, none: 'No report is waiting.' }),
    );
  });

/**
 * @param {ChatLine} line
 * @param {ReportInContext} shown
 */
function lineItem({ seat, player_id, username, text, at, withheld_from }, { accused, match }) {
  const missedBy = withheld_from.map((id) => match.players.find((one) => one.id === id)?.username);
  return html(
    'li',
    { class: player_id === accused.id && 'accused' },
    html('span', { class: `badge seat-${seat}`, 'aria-hidden': 'true' }, seatLetter(seat)),
    html(
      'div',
      {},
      row(html('b', {}, username), aside(dayAndTime(at))),
      quoted(text),
      missedBy.length > 0 && aside(`A block kept this from ${missedBy.join(', ')}.`),
    ),
  );
}

/** @param {ReportInContext} shown */
function conversation(shown) {
  const items = shown.lines.map((line) => lineItem(line, shown));
  return card(
    { title: 'Conversation (UTC)' },
    items.length > 0 ? html('ol', { class: 'chat' }, items) : empty('Its lines have expired.'),
  );
}

/** @param {Visit} visit */
export const chatReport = ({ id, member }) =>
  asyncContent(async () => {
    /** @type {ReportInContext} */
    const shown = await get(`/v1/staff/chat-reports/${id}`);
    const { reporter, accused, match, note, decision } = shown;
    return [
      card(
        {
          title: `${reporter.username} reported ${accused.username}`,
          tools: decision
            ? link(hrefOf('/chat-reports'), 'Open reports')
            : mayAct(member) && row(decisionButtons(shown)),
        },
        decision &&
          notice(
            'plain',
            `${verdict(shown)} by ${decision.by}, ${dayAndTime(decision.at)} UTC.`,
            quoted(decision.reason),
          ),
        facts({
          Against: [playerLink(accused), accused.suspended && ' (suspended)'],
          By: playerLink(reporter),
          'Made (UTC)': dayAndTime(shown.created_at),
          Match: link(timelineHref(match.id), match.id),
          'Stake of each': moneyWithCode(match.stake),
          Result: outcome(match),
        }),
        note && html('div', {}, aside("The reporter's note"), quoted(note)),
      ),
      conversation(shown),
      conductCard(`Record of ${accused.username}`, accused, shown.conduct, member),
    ];
  });
