/** @file The token. Staff and players each have their own. */

const KEY = `barricade.token${location.pathname.replace(/[^/]*$/, '')}`;
const LINK_PREFIX = '#token=';

export const currentToken = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

/**
 * @param {string} token
 * @param {Storage} [where] by default it stays in this tab, and ends with it
 */
export const keepToken = (token, where = sessionStorage) => where.setItem(KEY, token);

/** @param {string} [why] for the sign-in form to show */
export function signOut(why) {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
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
