/** @file The staff token. It stays in this tab, and ends with it. */

const KEY = 'barricade.staff-token';
const LINK_PREFIX = '#token=';

export const currentToken = () => sessionStorage.getItem(KEY);

/** @param {string} token */
export const keepToken = (token) => sessionStorage.setItem(KEY, token);

/** @param {string} [why] for the sign-in form to show */
export function signOut(why) {
  sessionStorage.removeItem(KEY);
  dispatchEvent(new CustomEvent('signout', { detail: why }));
}

/** Moves a token out of the address, and says whether there was one. */
export function takeTokenFromLink() {
  if (!location.hash.startsWith(LINK_PREFIX)) {
    return false;
  }
  keepToken(location.hash.slice(LINK_PREFIX.length));
  history.replaceState(null, '', '#/');
  return true;
}
