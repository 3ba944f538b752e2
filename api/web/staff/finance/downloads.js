/** @file Reports, exports and the signed head, as files. */
import { download, messageOf } from '../../common/api.js';
import { aside, notice } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { choice, dayField, form } from '../../common/form.js';
import { firstOfMonth, today } from '../../common/time.js';
import { findPlayer, playerField } from '../shell/fields.js';
import { accountField } from './books.js';
import { lastMonth } from './summary-journal.js';

/** @import { Content } from '../../common/dom.js' */

/**
 * @typedef {object} Download
 * @property {string} title
 * @property {string} about
 * @property {string} path under /v1/staff/, whose last part begins the file's name
 * @property {Content[]} fields
 */

/** @type {Record<string, string>} */
const EXTENSIONS = { csv: 'csv', json: 'json', table: 'txt', hledger: 'journal' };

const format = () => choice('Format', 'format', { csv: 'CSV', json: 'JSON', table: 'Text' });
const asOf = () => dayField('As of', 'as_of', today());
const range = ({ from, to } = { from: firstOfMonth(today()), to: today() }) => [
  dayField('From', 'from', from),
  dayField('To', 'to', to),
];

/**
 * @param {string} name
 * @param {string} title
 * @param {string} about
 * @param {Content[]} fields
 * @returns {Download}
 */
const reportDownload = (name, title, about, ...fields) => ({
  title,
  about,
  path: `reports/${name}`,
  fields: [...fields, format()],
});

/** @returns {Download[]} */
const allDownloads = () => [
  reportDownload('trial-balance', 'Trial balance', "Every account's balance.", asOf()),
  reportDownload('solvency', 'Solvency', 'What is owed to players against cash and bank.', asOf()),
  reportDownload(
    'summary-journal',
    'Summary journal',
    "A month's postings as a few entries, for the company's own books.",
    range(lastMonth()),
  ),
  reportDownload('fees', 'Fee revenue', 'Fees by day.', range()),
  reportDownload('aged', 'Aged items', 'Open escrow, unpaid withdrawals and suspense, by age.'),
  reportDownload(
    'statement',
    'Account statement',
    'Each entry with a running balance.',
    accountField({ value: 'assets:cash', required: true }),
    range(),
  ),
  reportDownload(
    'player-days',
    'Players by day',
    'Opening, in, out, staked, won, in play and closing.',
    playerField('Player', 'player', { placeholder: 'All', size: 10 }),
    range(),
  ),
  reportDownload('periods', 'Closed periods', 'Frozen totals beside what the postings give now.'),
  {
    title: 'The ledger',
    about:
      'For hledger with every balance asserted, or every transfer as CSV. All of it, or some days with opening balances.',
    path: 'export',
    fields: [
      range({ from: '', to: '' }),
      choice('Format', 'format', { hledger: 'hledger journal', csv: 'CSV' }),
    ],
  },
  {
    title: 'Signed head',
    about: 'Keep it outside this system. A later audit against it shows any rewrite up to now.',
    path: 'head',
    fields: [],
  },
];

/** @param {Download} item */
function downloadCard({ title, about, path, fields }) {
  const status = html('div', { role: 'status' });
  const start = html('button', {}, 'Download');

  /** @param {Record<string, string>} values */
  async function save(values) {
    const { format: kind = 'json', ...scope } = values;
    const parts = Object.values(scope).filter((value) => value !== '');
    const stem = [path.split('/').at(-1), ...(parts.length > 0 ? parts : [today()])].join('-');
    const name = `${stem.replaceAll(':', '-')}.${EXTENSIONS[kind]}`;
    start.disabled = true;
    fill(status, aside('Downloading…'));
    try {
      const player = values.player && (await findPlayer(values.player)).id;
      const account = values.account?.toLowerCase();
      await download(name, `/v1/staff/${path}`, { ...values, player, account });
      fill(status, aside(`Downloaded ${name}.`));
    } catch (error) {
      fill(status, notice('bad', 'Nothing was saved.', messageOf(error)));
    }
    start.disabled = false;
  }

  return html(
    'section',
    { class: 'card offer', 'aria-label': title },
    html('div', {}, html('h2', {}, title), aside(about)),
    html('div', { class: 'stack' }, form('filters', save, ...fields, start), status),
  );
}

export const downloads = () => allDownloads().map(downloadCard);
