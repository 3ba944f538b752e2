/**
 * @file Signing in with an OpenID Connect issuer, by going there and coming back, so that none of its
 * scripts runs here. Google gives the ID token at once, and others a code for it, under PKCE.
 *
 * The token comes in a posted form, since a browser's history keeps even an address that is replaced.
 */
import { newKey } from '../../client/src/index.js';
import { messageOf, sendForJson } from '../../common/api.js';
import { announce, confirmAction, field } from '../../common/form.js';
import { keepToken } from '../../common/session.js';

const KEY = 'barricade.sign-in';
const GOOGLE = 'https://accounts.google.com';

const START_AGAIN = 'You are not signed in yet. Please sign in again.';
const NO_ANSWER = 'The sign-in service did not answer. Try again.';
const ISSUER_MAX_MS = 10_000;
/** Our server may have to ask the issuer for its keys. */
const TRADE_MAX_MS = 30_000;

export const USERNAME = {
  name: 'username',
  required: true,
  pattern: '\\s*\\w{3,20}\\s*',
  title: '3 to 20 letters, digits or underscores',
  autocapitalize: 'off',
  spellcheck: 'false',
};

const redirectUri = () => `${location.origin}/`;

/** @param {string} issuer */
export const issuerName = (issuer) => (issuer === GOOGLE ? 'Google' : new URL(issuer).host);

/**
 * @param {string} url
 * @param {RequestInit} [options]
 */
async function askIssuer(url, options) {
  const answer = await fetch(url, { ...options, signal: AbortSignal.timeout(ISSUER_MAX_MS) })
    .then((response) => response.ok && response.json())
    .catch(() => undefined);
  if (!answer) {
    throw new Error(NO_ANSWER);
  }
  return answer;
}

/** @param {URL} url of the issuer's own page. Ours stays on the screen until that answers */
function goToIssuer(url) {
  location.assign(url);
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(NO_ANSWER)), ISSUER_MAX_MS);
    // Or Back, which wakes this page as it was, would bring the message.
    addEventListener('pagehide', resolve, { once: true });
  });
}

/** @param {string} verifier */
async function challengeFor(verifier) {
  const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(verifier));
  const base64 = btoa(String.fromCharCode(...new Uint8Array(hash)));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/**
 * @param {{issuer: string, client_ids: string[]}} listed
 * @param {number} index in the server's list. It ends the state, and so the server lets the page that
 *   comes back reach this issuer's token endpoint
 */
export async function startSignIn({ issuer, client_ids: [client_id] }, index) {
  const found = await askIssuer(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  const [state, nonce, verifier] = [`${newKey()}.${index}`, newKey(), newKey() + newKey()];
  const url = new URL(found.authorization_endpoint);
  // Google wants a second scope, though nothing but the subject is kept.
  const flow =
    issuer === GOOGLE
      ? { scope: 'openid email', response_type: 'id_token', response_mode: 'form_post' }
      : {
          scope: 'openid',
          response_type: 'code',
          code_challenge: await challengeFor(verifier),
          code_challenge_method: 'S256',
        };
  Object.entries({
    ...flow,
    client_id,
    state,
    nonce,
    redirect_uri: redirectUri(),
  }).forEach(([name, value]) => url.searchParams.set(name, `${value}`));
  const kept = {
    state,
    nonce,
    verifier,
    client_id,
    tokenUrl: found.token_endpoint,
    place: location.hash,
  };
  sessionStorage.setItem(KEY, JSON.stringify(kept));
  await goToIssuer(url);
}

/**
 * @param {URLSearchParams} answer
 * @param {Record<string, string>} kept
 * @returns {Promise<string>}
 */
async function idTokenFrom(answer, { state, nonce, verifier, client_id, tokenUrl }) {
  const code = answer.get('code');
  if (answer.get('state') !== state || !(code || answer.has('id_token'))) {
    throw new Error('The sign-in was not completed. Try again.');
  }
  const form = {
    grant_type: 'authorization_code',
    code_verifier: verifier,
    client_id,
    redirect_uri: redirectUri(),
  };
  const token = code
    ? (await askIssuer(tokenUrl, { method: 'POST', body: new URLSearchParams({ ...form, code }) }))
        .id_token
    : answer.get('id_token');
  const claims = JSON.parse(atob(token.split('.')[1].replaceAll('-', '+').replaceAll('_', '/')));
  if (claims.nonce !== nonce) {
    throw new Error('That sign-in was meant for someone else. Try again.');
  }
  return token;
}

/**
 * @param {string} id_token
 * @param {string} [username]
 */
async function trade(id_token, username) {
  const body = JSON.stringify({ id_token, username });
  const signal = AbortSignal.timeout(TRADE_MAX_MS);
  keepToken(
    (await sendForJson('/v1/sign-in', { method: 'POST', body, signal })).token,
    localStorage,
  );
}

/** @param {unknown} error */
const codeOf = (error) => /** @type {{code?: string}} */ (error).code;

/**
 * @param {string} token
 * @param {() => Promise<void>} enter
 */
function askForName(token, enter) {
  let traded = false;
  confirmAction({
    title: 'Choose your name',
    summary: 'Other players see it, and it cannot be changed.',
    fields: field('Name', USERNAME),
    verb: 'Create my account',
    async act({ username }) {
      try {
        if (!traded) {
          await trade(token, username);
        }
      } catch (error) {
        // The token has expired, or was spent by a try whose reply was lost.
        if (codeOf(error) === 'bad_id_token') {
          return START_AGAIN;
        }
        throw error;
      }
      traded = true;
      return enter();
    },
  });
}

/** The issuer's answer, if the page came with one. No entry of the tab's history keeps it. */
export function takeAnswer() {
  const posted = document.querySelector('meta[name=posted]');
  const answer = new URLSearchParams(posted?.getAttribute('content') ?? location.search);
  if (!posted && !answer.has('state')) {
    return undefined;
  }
  const kept = JSON.parse(sessionStorage.getItem(KEY) ?? '{}');
  sessionStorage.removeItem(KEY);
  posted?.remove();
  // This drops a posted form from the entry too.
  history.replaceState(null, '', `/${kept.place ?? ''}`);
  return { answer, kept };
}

/**
 * @param {{answer: URLSearchParams, kept: Record<string, string>}} taken
 * @param {() => Promise<void>} enter for a new player, once they have chosen a name
 */
export async function finishSignIn({ answer, kept }, enter) {
  let token = '';
  try {
    token = await idTokenFrom(answer, kept);
    await trade(token);
  } catch (error) {
    if (codeOf(error) === 'username_required') {
      askForName(token, enter);
    } else if (codeOf(error) === 'bad_id_token') {
      announce(START_AGAIN);
    } else {
      announce(token ? `${messageOf(error)} ${START_AGAIN}` : messageOf(error));
    }
  }
}
