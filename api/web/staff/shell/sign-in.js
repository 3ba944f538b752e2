/** @file The form that takes a staff token. */
import { html } from '../../common/dom.js';
import { field, form } from '../../common/form.js';
import { aside, notice } from '../../common/parts.js';

export const brand = () =>
  html('span', { class: 'brand' }, html('img', { src: '../icon.svg', alt: '' }), 'Barricade');

/**
 * @param {(token: string) => void} submit
 * @param {string} [trouble] why the last token is no good
 */
export function signInPage(submit, trouble) {
  const command = html('code', {}, 'barricade staff add NAME --role ROLE');
  const token = { name: 'token', type: 'password', required: true, pattern: '\\s*[!-~]+\\s*' };
  return html(
    'main',
    { class: 'sign-in' },
    brand(),
    form(
      'card',
      (values) => submit(values.token),
      html('h1', {}, 'Staff sign-in'),
      trouble && notice('bad', trouble),
      field('Staff token', token),
      html('button', { class: 'primary' }, 'Sign in'),
      aside('An operator makes a token with ', command, '. It is kept until you close this tab.'),
    ),
  );
}
