/** @file Amounts as people read and type them. They are handled as digits, never as fractions. */

/** @typedef {number | bigint} Amount whole minor units */

export const currency = { code: '', decimals: 2 };

/** @param {string} digits */
const grouped = (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ',');

/** @param {number | bigint} number */
export const count = (number) => grouped(String(number));

/**
 * @param {number | bigint} number
 * @param {string} one
 */
export const counted = (number, one, many = `${one}s`) =>
  `${count(number)} ${String(number) === '1' ? one : many}`;

/** @param {Amount[]} amounts */
export const sum = (amounts) => amounts.map(BigInt).reduce((total, each) => total + each, 0n);

/**
 * 123456 is "1,234.56" in a currency with two decimals.
 * @param {Amount} amount
 */
export function money(amount) {
  const units = BigInt(amount);
  const digits = String(units < 0n ? -units : units).padStart(currency.decimals + 1, '0');
  const point = digits.length - currency.decimals;
  const fraction = currency.decimals > 0 ? `.${digits.slice(point)}` : '';
  return `${units < 0n ? '−' : ''}${grouped(digits.slice(0, point))}${fraction}`;
}

/** @param {Amount} amount */
export const moneyWithCode = (amount) => `${money(amount)}\u00a0${currency.code}`;

/**
 * The minor units of a typed amount above zero. A comma is refused, since "1,000" can be read in
 * two ways.
 * @param {string} text
 */
export function parseMoney(text) {
  const [, whole, fraction = ''] = text.trim().match(/^(\d+)(?:\.(\d+))?$/) ?? [];
  if (whole === undefined || fraction.length > currency.decimals) {
    throw new Error(`Write the amount like ${money(250)}, without commas or a sign.`);
  }
  const units = BigInt(whole + fraction.padEnd(currency.decimals, '0'));
  if (units === 0n || units > Number.MAX_SAFE_INTEGER) {
    throw new Error(`The amount must be from ${money(1)} to ${money(Number.MAX_SAFE_INTEGER)}.`);
  }
  return Number(units);
}

/** @param {number} number */
export const signed = (number) => `${number < 0 ? '−' : '+'}${Math.abs(number)}`;
