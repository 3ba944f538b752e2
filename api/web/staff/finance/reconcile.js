/** @file Uploading a provider's statement to reconcile it. */
import { newKey } from '../../client/src/index.js';
import { messageOf, postWithKey } from '../../common/api.js';
import { aside, card, notice, row } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { choice, dayField, field, form, valuesOf } from '../../common/form.js';
import { addDays, firstOfMonth, today } from '../../common/time.js';
import { reconciliation } from './reconciliation.js';

const PART_BYTES = 45_000;
const PARTS_MAX = 500;
const RATE_WAIT_MS = 1000;

/** The command's options, as the form names them. @type {Record<string, string>} */
const LABELS = {
  from: 'First day (UTC)',
  to: 'Last day (UTC)',
  'closing-balance': "Provider's closing balance",
  'time-zone': 'Time zone',
  encoding: 'Encoding',
  units: 'Amounts are in',
  'decimal-mark': 'Decimal mark',
  'date-order': 'Order of dates',
  'fee-sign': 'Fees are written',
  ...Object.fromEntries(
    'Reference Amount Debit Credit Net Fee Balance Type Currency Date Status'
      .split(' ')
      .map((use) => [`${use.toLowerCase()}-column`, `${use} column`]),
  ),
  'in-types': 'Types that are money in',
  'out-types': 'Types that are money out',
  'settled-statuses': 'Statuses that moved money',
  'unsettled-statuses': 'Statuses that moved none',
};

/** @type {Record<string, Record<string, string>>} */
const CHOICES = {
  units: { decimal: 'Decimal units', minor: 'Minor units' },
  'decimal-mark': { point: 'Point', comma: 'Comma' },
  'date-order': { dmy: 'Day first', mdy: 'Month first', ymd: 'Year first' },
  'fee-sign': { positive: 'Positive', negative: 'Negative' },
};

/** @type {Record<string, string>} */
const EXAMPLES = { 'time-zone': 'UTC', encoding: 'UTF-8' };

const OPTION = /--([a-z-]+)/g;

/** @param {string} text which names options as the command does */
const withLabels = (text) =>
  text.replace(OPTION, (flag, name) => (name in LABELS ? `“${LABELS[name]}”` : flag));

/** @param {string} name */
const optionField = (name) =>
  name in CHOICES
    ? choice(LABELS[name], name, { '': 'As the file shows', ...CHOICES[name] })
    : field(LABELS[name], { name, placeholder: EXAMPLES[name] });

/**
 * A large file takes more requests than an account may make at once.
 * @param {string} path
 * @param {object} body
 */
async function post(path, body) {
  for (;;) {
    try {
      return (await postWithKey(`/v1/staff/${path}`, newKey(), body)).reply;
    } catch (error) {
      if (/** @type {{status?: number}} */ (error).status !== 429) {
        throw error;
      }
      await new Promise((resolve) => setTimeout(resolve, RATE_WAIT_MS));
    }
  }
}

/**
 * @param {File} file
 * @param {(text: string) => void} progress
 */
async function upload(file, progress) {
  const sent = { upload: newKey(), parts: Math.max(1, Math.ceil(file.size / PART_BYTES)) };
  if (sent.parts > PARTS_MAX) {
    throw new Error('It is over 22 MB. Use the command, barricade ledger reconcile.');
  }
  for (let part = 1; part <= sent.parts; part++) {
    progress(`Uploading part ${part} of ${sent.parts}…`);
    const bytes = await file.slice((part - 1) * PART_BYTES, part * PART_BYTES).arrayBuffer();
    const data = btoa(String.fromCharCode(...new Uint8Array(bytes)));
    await post('statement-parts', { upload: sent.upload, part, data });
  }
  return sent;
}

export function reconcile() {
  const lastDay = addDays(firstOfMonth(today()), -1);
  const chooser = field('Statement (CSV)', { type: 'file', required: true });
  const others = Object.keys(LABELS).slice(3).map(optionField);
  const reading = html(
    'details',
    {},
    html('summary', {}, 'How to read the file'),
    html('div', { class: 'filters' }, others),
  );
  const submit = html('button', { class: 'primary' }, 'Reconcile');
  const result = html('div', { class: 'stack' });
  /** @param {string} text */
  const progress = (text) => fill(result, html('p', { class: 'loading', role: 'status' }, text));

  async function run() {
    const [file] = chooser.querySelector('input')?.files ?? [];
    const options = Object.fromEntries(Object.entries(valuesOf(element)).filter(([, v]) => v));
    submit.disabled = true;
    try {
      const sent = await upload(file, progress);
      progress('Comparing it with the books…');
      const found = await post('reconciliations', { ...sent, options });
      fill(result, reconciliation(found, withLabels, run));
    } catch (error) {
      const message = messageOf(error);
      reading.open ||= [...message.matchAll(OPTION)].some(([, name]) =>
        reading.querySelector(`[name="${name}"]`),
      );
      fill(result, notice('bad', `${file.name} was not reconciled.`, withLabels(message)));
    }
    submit.disabled = false;
  }

  const element = form(
    'stack',
    run,
    html(
      'div',
      { class: 'filters' },
      chooser,
      dayField(LABELS.from, 'from', firstOfMonth(lastDay)),
      dayField(LABELS.to, 'to', lastDay),
      field(LABELS['closing-balance'], { name: 'closing-balance', inputmode: 'decimal' }),
    ),
    aside('Export every kind of row, and a few days more than the period at each end.'),
    reading,
    row(submit),
  );
  return [card({ title: "The provider's statement" }, element), result];
}
