/** @file The result of a reconciliation: its verdict, the proof of the balance, and what to do. */
import { idempotentPost } from '../../common/api.js';
import { aside, button, card, link, notice, row } from '../../common/components.js';
import { announce, confirmAction } from '../../common/form.js';
import { count, counted, currency, money, sum } from '../../common/money.js';
import { hrefOf } from '../../common/route.js';
import { table } from '../../common/table.js';
import { inWords, transactionLink } from './books.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Amount } from '../../common/money.js' */

/**
 * @typedef {{outcome: string, reference: string, line: number | null, date: string | null,
 *   statement: Amount | null, books: Amount | null, kind: string | null, id: string | null,
 *   note: string | null}} Finding
 * @typedef {{debit: string, credit: string, amount: Amount, date: string, reason: string}} Proposal
 * @typedef {object} Result
 * @property {number} differences
 * @property {number} outside_rows
 * @property {{from: string, to: string}} period
 * @property {Record<'opening' | 'movements' | 'closing' | 'cash' | 'timing', Amount> &
 *   Record<'provider_opening' | 'provider_closing', Amount | null> & {differs: boolean}} balance
 * @property {{items: {outcome: string, count: number}[]}} summary
 * @property {{items: Proposal[]}} proposals
 * @property {{items: Finding[]}} findings
 */

/** @type {Record<string, string>} */
const TITLES = {
  missing_from_books: 'Missing from the books',
  missing_from_statement: 'Missing from the statement',
  timing_difference: 'Timing differences',
  pending: 'Withdrawals not yet paid',
  moved_nothing: 'Rows that moved nothing',
  other_period: 'Fees of another period',
};

/** @type {Record<string, string>} */
const ACCOUNTS = { cash: 'Cash', bank: 'Bank', provider_fees: 'Provider fees' };

/** @param {Result} result */
function verdict({ differences, balance, period }) {
  const days = `${period.from} to ${period.to}`;
  if (differences > 0) {
    const headline = `They differ in ${counted(differences, 'place')}, for ${days}.`;
    const unproved = balance.differs && "The provider's balance is not the one that follows.";
    return notice('bad', headline, unproved);
  }
  const headline = `The statement agrees with the books, for ${days}.`;
  return balance.provider_closing === null
    ? notice('warn', headline, "To prove the balance too, give the provider's closing balance.")
    : notice(
        'good',
        headline,
        'The balance is proved. ',
        link(hrefOf('/periods', { through: period.to }), 'Close the period'),
      );
}

/** @param {Result['balance']} balance */
function proof({ opening, movements, closing, cash, timing, provider_opening, provider_closing }) {
  /** @type {[string, Amount | null][]} */
  const lines = [
    ['Opening balance, by the books', opening],
    ["+ the statement's movements, less fees", movements],
    ['= closing balance', closing],
    ['of which cash in the books', cash],
    ['of which timing differences', timing],
    ['of which other differences', BigInt(closing) - sum([cash, timing])],
    ["The provider's opening balance", provider_opening],
    ["The provider's closing balance", provider_closing],
  ];
  return table(
    [
      { title: 'Figure', cell: ([title]) => title },
      { title: currency.code, kind: 'number', cell: ([, amount]) => money(amount ?? 0) },
    ],
    lines.filter(([, amount]) => amount !== null),
  );
}

/**
 * @param {Proposal[]} proposals
 * @param {() => void} again
 */
function proposalsCard(proposals, again) {
  const list = table(
    [
      { title: 'Date', kind: 'short', cell: ({ date }) => date },
      { title: 'Debit', cell: ({ debit }) => ACCOUNTS[debit] },
      { title: 'Credit', cell: ({ credit }) => ACCOUNTS[credit] },
      { title: currency.code, kind: 'number', cell: ({ amount }) => money(amount) },
      { title: 'Reason', cell: ({ reason }) => reason },
    ],
    proposals,
  );
  const sends = proposals.map(() => idempotentPost('/v1/staff/proposals'));
  const postings = counted(proposals.length, 'posting');
  const ask = () =>
    confirmAction({
      title: `Propose ${postings}`,
      summary: 'Nothing is booked until another member of finance approves each.',
      verb: 'Propose',
      async act() {
        for (const [index, proposal] of proposals.entries()) {
          await sends[index](proposal);
        }
        announce(`Proposed ${postings}.`);
        again();
      },
    });
  const tools = row(button(`Propose ${postings}`, ask, 'primary'));
  return card({ title: 'Fees and transfers to book', tools }, list);
}

/**
 * @param {(text: string) => string} withLabels
 * @returns {Column<Finding>[]}
 */
const findingColumns = (withLabels) => [
  { title: 'Line', kind: 'number', cell: ({ line }) => line !== null && String(line) },
  { title: 'Date', kind: 'short', cell: ({ date }) => date },
  { title: 'Reference', cell: ({ reference }) => reference },
  {
    title: 'Statement',
    kind: 'number',
    cell: ({ statement }) => statement !== null && money(statement),
  },
  { title: 'Books', kind: 'number', cell: ({ books }) => books !== null && money(books) },
  {
    title: 'What',
    cell: ({ kind, id, note }) => [
      kind && `${inWords(kind)} `,
      id?.startsWith('t_') ? transactionLink(id) : id,
      note && aside(withLabels(note)),
    ],
  },
];

/**
 * @param {Result} result
 * @param {(text: string) => string} withLabels puts the form's words for the command's options
 * @param {() => void} again reconciles the same file
 */
export function reconciliation(result, withLabels, again) {
  const groups = result.summary.items.map(({ outcome, count: all }) => {
    const listed = result.findings.items.filter((finding) => finding.outcome === outcome);
    const tools = listed.length < all && aside(`The first ${listed.length} of ${count(all)}`);
    const title = TITLES[outcome] ?? inWords(outcome);
    return listed.length > 0 && card({ title, tools }, table(findingColumns(withLabels), listed));
  });
  const proposals = result.proposals.items;
  return [
    verdict(result),
    result.outside_rows > 0 &&
      aside(
        `Dated outside the period: ${counted(result.outside_rows, 'row')}, whose fees and movements belong to another.`,
      ),
    proposals.length > 0 && proposalsCard(proposals, again),
    ...groups,
    card({ title: 'Proof of the balance' }, proof(result.balance)),
  ];
}
