/** @file Closed periods with their frozen totals, and closing the next. */
import { idempotentPost } from '../../common/api.js';
import { aside, asyncContent, button, card, notice, row } from '../../common/components.js';
import { confirmAction, dayField, reasonField } from '../../common/form.js';
import { money } from '../../common/money.js';
import { table } from '../../common/table.js';
import { addDays, dayAndTime, firstOfMonth, today } from '../../common/time.js';
import { ACCOUNTS, amountLink, isDebitSide, mayAct, report } from './books.js';

/** @import { Amount } from '../../common/money.js' */

/**
 * One account in one period.
 * @typedef {{from: string | null, through: string, account: string, status: string,
 *   closed_at: string, closed_by: string} & Record<Total | `${Total}_now`, Amount | null>} Line
 * @typedef {'debits' | 'credits' | 'balance'} Total
 */

/**
 * @param {string} title
 * @param {Total} total
 * @returns {import('../../common/table.js').Column<Line>}
 */
const column = (title, total) => ({
  title,
  kind: 'number',
  cell(line) {
    const { account, through: to } = line;
    const from = total === 'balance' ? undefined : (line.from ?? undefined);
    const sign = total === 'balance' && !isDebitSide(account) ? -1n : 1n;
    const [frozen, now] = [line[total], line[`${total}_now`] ?? 0];
    return [
      frozen === null ? 'missing' : amountLink(sign * BigInt(frozen), { account, from, to }),
      frozen !== now && aside(`now ${money(sign * BigInt(now))}`),
    ];
  },
});

/** @param {Line[]} lines of one period */
function periodCard(lines) {
  const [{ from, through, closed_at, closed_by }] = lines;
  const closed = aside(`Closed by ${closed_by}, ${dayAndTime(closed_at)} UTC`);
  return card(
    { title: `${from ?? 'The start'} to ${through}`, tools: closed },
    lines.every(({ status }) => status === 'same')
      ? notice('good', 'The postings still give these totals.')
      : notice('bad', 'The postings no longer give these totals.', 'Run the audit.'),
    table(
      [
        { title: 'Account', cell: ({ account }) => ACCOUNTS[account] },
        column('Debits', 'debits'),
        column('Credits', 'credits'),
        column('Closing', 'balance'),
      ],
      lines,
    ),
  );
}

/** @param {string | undefined} last the last day that is closed */
function closeButton(last) {
  const send = idempotentPost('/v1/staff/periods');
  const limits = {
    required: true,
    min: last && addDays(last, 1),
    max: addDays(today(), -1),
    hint: 'Give a day that is over, and not yet closed.',
  };
  if (limits.min && limits.min > limits.max) {
    return aside('Every day that is over is closed.');
  }
  const monthEnd = addDays(firstOfMonth(today()), -1);
  const suggested = last && last >= monthEnd ? limits.max : monthEnd;
  const ask = () =>
    confirmAction({
      title: 'Close a period',
      summary: 'Its totals are frozen for good. A later correction goes into an open period.',
      fields: [dayField('Last day (UTC)', 'through', suggested, limits), reasonField()],
      verb: 'Close the period',
      act: async (values) => `Closed the books through ${(await send(values)).through}.`,
    });
  return button('Close a period', ask, 'primary');
}

/** @param {import('../shell/app.js').Visit} visit */
export const periods = ({ member }) =>
  asyncContent(async () => {
    /** @type {Line[]} */
    const lines = await report('periods');
    const ends = [...new Set(lines.map(({ through }) => through))].reverse();
    const title = ends.length > 0 ? `Closed through ${ends[0]}` : 'No period is closed yet';
    return [
      card({ title, tools: mayAct(member) && row(closeButton(ends[0])) }),
      ...ends.map((end) => periodCard(lines.filter(({ through }) => through === end))),
    ];
  });
