/** @file The runs of `barricade ledger audit`. */
import { get } from '../../common/api.js';
import { asyncContent, card, notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { count, counted } from '../../common/money.js';
import { pagedTable } from '../../common/table.js';
import { ageMs, ago, dayAndTime, HOUR_MS } from '../../common/time.js';
import { matchLink, playerLink, transactionLink } from './books.js';

/**
 * @typedef {object} Audit
 * @property {string} started_at
 * @property {number} transactions
 * @property {number} matches
 * @property {number} findings
 * @property {string[]} first_findings
 */

/** A daily audit may run a little late. */
const FRESH_MS = 26 * HOUR_MS;

/** @type {Record<string, (id: string) => Node>} */
const LINKS = { t: transactionLink, m: matchLink, p: playerLink };

const howToRun = () => ['Run ', html('code', {}, 'barricade ledger audit'), '.'];

/** @param {string} finding whose ids become links */
const linked = (finding) =>
  finding.split(/\b([tmp]_\d+)\b/).map((part, i) => (i % 2 === 1 ? LINKS[part[0]](part) : part));

/** @param {Audit} audit */
function findingList({ findings, first_findings }) {
  const rest = findings - first_findings.length;
  const items = first_findings.map((finding) => html('li', {}, linked(finding)));
  return html('ul', {}, items, rest > 0 && html('li', {}, `and ${count(rest)} more`));
}

/** @param {Audit | undefined} audit */
function verdict(audit) {
  if (audit === undefined) {
    return notice('warn', 'These books have never been audited.', howToRun());
  }
  const when = ago(audit.started_at);
  if (audit.findings > 0) {
    const headline = `The last audit failed ${when}, with ${counted(audit.findings, 'finding')}.`;
    return notice('bad', headline, findingList(audit));
  }
  const { transactions, matches } = audit;
  const size = `${counted(transactions, 'transaction')} and ${counted(matches, 'match', 'matches')}`;
  return ageMs(audit.started_at) > FRESH_MS
    ? notice('warn', 'The last audit is old.', `It passed ${when}, on ${size}. `, howToRun())
    : notice('good', `The last audit passed ${when}.`, `It checked ${size}.`);
}

export const lastAudit = async () =>
  verdict((await get('/v1/staff/audits', { limit: '1' })).items[0]);

/** @param {Audit} audit */
function result(audit) {
  const summary = html('summary', {}, `Failed: ${counted(audit.findings, 'finding')}`);
  return audit.findings === 0 ? 'Passed' : html('details', {}, summary, findingList(audit));
}

/** @type {import('../../common/table.js').Column<Audit>[]} */
const COLUMNS = [
  { title: 'Time (UTC)', kind: 'short', cell: ({ started_at }) => dayAndTime(started_at) },
  { title: 'Result', cell: result },
  { title: 'Transactions', kind: 'number', cell: ({ transactions }) => count(transactions) },
  { title: 'Matches', kind: 'number', cell: ({ matches }) => count(matches) },
];

export const audits = () =>
  asyncContent(async () => {
    const more = (cursor = '') => get('/v1/staff/audits', { cursor });
    const first = await more();
    const runs = pagedTable({ columns: COLUMNS, first, more, none: 'No run is on record.' });
    return [verdict(first.items[0]), card({ title: 'Runs' }, runs)];
  });
