/** @file The staff log: who changed or read what, and why. */
import { aside, asyncContent, card, link } from '../../common/components.js';
import { choice, field, filters } from '../../common/form.js';
import { hrefOf } from '../../common/route.js';
import { fetchedTable } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { inWords } from '../finance/books.js';
import { asId, isId, playersCalled } from '../shell/fields.js';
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
 * The log holds no player's name, so a name stands for the player's id. One that looks like an id
 * may mean either, and both are shown.
 * @param {string} text
 * @returns {Promise<{subject: string, title?: string}[]>}
 */
async function subjectsMeant(text) {
  const id = asId(text);
  const named = (await playersCalled(text)).find((player) => player.id !== id);
  if (named === undefined || !isId(text)) {
    return [{ subject: named?.id ?? id }];
  }
  return [
    { subject: named.id, title: `The player named ${named.username}` },
    { subject: id, title: `The id ${id}` },
  ];
}

/** @param {Query} query */
async function entries({ subject: text = '', actor, kind }) {
  return (await subjectsMeant(text)).map(({ subject, title = 'Newest first' }) =>
    card(
      { title, tools: aside('Repeats of a read within 15 minutes are one entry') },
      fetchedTable('/v1/staff/log', COLUMNS, 'Nothing of this is in the log.', {
        subject,
        actor,
        kind,
      }),
    ),
  );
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
  asyncContent(() => entries(query)),
];
