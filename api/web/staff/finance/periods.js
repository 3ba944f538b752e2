/** @file Closed periods with their frozen totals, and closing the next. */
import { get, idempotentPost } from '../../common/api.js';
import { aside, asyncContent, button, card, notice, row } from '../../common/components.js';
import { confirmAction, dayField, field, filters, reasonField } from '../../common/form.js';
import { money } from '../../common/money.js';
import { table } from '../../common/table.js';
import { addDays, dayAndTime, firstOfMonth, today } from '../../common/time.js';
import { ACCOUNTS, amountLink, inWords, isDebitSide, mayAct, report } from './books.js';

/** @import { Amount } from '../../common/money.js' */

/**
 * One account in one period.
 * @typedef {{from: string | null, through: string, account: string, status: string,
 *   closed_at: string, closed_by: string, override: string | null} & Record<Total | `${Total}_now`, Amount | null>} Line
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
  const [{ from, through, closed_at, closed_by, override }] = lines;
  const closed = aside(`Closed by ${closed_by}, ${dayAndTime(closed_at)} UTC`);
  return card(
    { title: `${from ?? 'The start'} to ${through}`, tools: closed },
    lines.every(({ status }) => status === 'same')
      ? notice('good', 'The postings still give these totals.')
      : notice('bad', 'The postings no longer give these totals.', 'Run the audit.'),
    override && notice('warn', 'Closed over a failed check.', override),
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

/** @typedef {{check: string, passed: boolean, detail: string}} Check */

/** @param {Check} check */
const checkNotice = ({ check, passed, detail }) =>
  notice(passed ? 'good' : 'warn', passed ? `${inWords(check)}.` : `Not ${check}.`, detail);

/**
 * @param {string} through
 * @param {Check[]} checks
 */
function closeButton(through, checks) {
  const send = idempotentPost('/v1/staff/periods');
  const failed = checks.filter(({ passed }) => !passed);
  const override = () =>
    field('Why it closes all the same', {
      name: 'override',
      required: true,
      pattern: '.*\\S.*',
      hint: 'Say why, in a few sentences of plain text.',
    });
  const ask = () =>
    confirmAction({
      title: `Close the books through ${through}`,
      summary: 'Its totals are frozen for good. A later correction goes into an open period.',
      fields: [reasonField(), ...failed.map(checkNotice), failed.length > 0 && override()],
      verb: 'Close the period',
      async act(values) {
        try {
          return `Closed the books through ${(await send({ through, ...values })).through}.`;
        } catch (error) {
          if (/** @type {{code?: string}} */ (error).code === 'checks_failed') {
            return 'Not closed: a check has failed since. Look at it again.';
          }
          throw error;
        }
      },
    });
  return button('Close the period', ask, failed.length > 0 ? 'plain' : 'primary');
}

/**
 * @param {import('../shell/app.js').Visit} visit
 * @param {string | undefined} last the last day that is closed
 */
function nextPeriod({ member, query }, last) {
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
  const through = query.through && query.through > (last ?? '') ? query.through : suggested;
  return [
    filters(dayField('Last day of the next period (UTC)', 'through', through, limits)),
    asyncContent(async () => {
      /** @type {{checks: Check[]}} */
      const { checks } = await get('/v1/staff/periods/checks', { through });
      return [...checks.map(checkNotice), mayAct(member) && row(closeButton(through, checks))];
    }),
  ];
}

/** @param {import('../shell/app.js').Visit} visit */
export const periods = (visit) =>
  asyncContent(async () => {
    /** @type {Line[]} */
    const lines = await report('periods');
    const ends = [...new Set(lines.map(({ through }) => through))].reverse();
    const title = ends.length > 0 ? `Closed through ${ends[0]}` : 'No period is closed yet';
    return [
      card({ title }, nextPeriod(visit, ends[0])),
      ...ends.map((end) => periodCard(lines.filter(({ through }) => through === end))),
    ];
  });
