/** @file The staff log: who changed or read what, and why. */
import { aside, asyncContent, card, link } from '../../common/components.js';
import { choice, field, filters } from '../../common/form.js';
import { hrefOf } from '../../common/route.js';
import { fetchedTable } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { inWords } from '../finance/books.js';
import { asId, playersCalled } from '../shell/fields.js';
import { idLink } from '../shell/links.js';
import { quoted } from '../support/conduct.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Query } from '../../common/route.js' */

/**
 * @typedef {object} Entry
 * @property {string} at
 * @property {string} actor
 * @property {string} action
 * @property {'change' | 'read'} kind
 * @property {string | null} subject
 * @property {string} reason
 * @property {string | null} player_id
 * @property {string | null} match_id
 */

/** @param {Entry} entry */
function subjectOf({ action, subject, player_id, match_id }) {
  if (subject === null || action.startsWith('staff.')) {
    return subject;
  }
  const about = [player_id, match_id].flatMap((id) => (id ? [', ', idLink(id)] : []));
  return [
    ['period.close', 'statement.reconcile'].includes(action)
      ? link(hrefOf('/periods'), subject)
      : idLink(subject),
    about.length > 0 && aside('for ', about.slice(1)),
  ];
}

/** @type {Column<Entry>[]} */
const COLUMNS = [
  { title: 'Time (UTC)', kind: 'short', cell: ({ at }) => dayAndTime(at) },
  { title: 'Member', cell: ({ actor }) => link(hrefOf('/log', { actor }), actor) },
  { title: 'Action', kind: 'short', cell: ({ action }) => inWords(action.replace('.', ': ')) },
  { title: 'Subject', kind: 'short', cell: subjectOf },
  { title: 'Reason', cell: ({ kind, reason }) => kind === 'change' && quoted(reason) },
];

/**
 * The log holds no player's name. What is neither an id nor one of those is looked for as it is.
 * @param {string} text
 */
async function subjectMeant(text) {
  const isId = /^[a-z]_\d+$/.test(asId(text));
  return isId ? asId(text) : ((await playersCalled(text))[0]?.id ?? text);
}

/** @param {Query} query */
async function entries({ subject = '', actor, kind }) {
  const wanted = { subject: await subjectMeant(subject), actor, kind };
  return fetchedTable('/v1/staff/log', COLUMNS, 'Nothing of this is in the log.', wanted);
}

/** @param {import('../shell/app.js').Visit} visit */
export const staffLog = ({ query }) => [
  filters(
    field('Subject', {
      name: 'subject',
      value: query.subject,
      autocapitalize: 'off',
      placeholder: 'ada, p_7 or w_3',
      hint: "Give a player's name, or any id.",
    }),
    field('Member', {
      name: 'actor',
      value: query.actor,
      autocapitalize: 'off',
      hint: "Give a member's whole name.",
    }),
    choice('Entries', 'kind', { '': 'All', change: 'Changes', read: 'Reads' }, query.kind),
  ),
  card(
    { title: 'Newest first', tools: aside('Repeats of a read within 15 minutes are one entry') },
    asyncContent(() => entries(query)),
  ),
];
