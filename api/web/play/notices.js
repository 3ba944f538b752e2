/**
 * @file Results and restitutions that the player has not seen, and rematches that they are offered.
 * The server keeps them, so they show on any device, and on none once they are dealt with.
 */
import { idempotentPost, sendForJson } from '../common/api.js';
import { link } from '../common/components.js';
import { html, refill } from '../common/dom.js';
import { counted, moneyWithCode } from '../common/money.js';
import { asyncButton } from './components.js';
import { endingText, termsText } from './labels.js';
import { goToSeat, isSignedIn, listen, rereadAccountSoon, state } from './state.js';

/** @import { Message, Terms } from './types.js' */

/**
 * @typedef {object} Unseen
 * @property {string} id
 * @property {string} result
 * @property {string} reason
 * @property {number} stake
 * @property {number} payout
 * @property {number} seat
 * @property {number | null} forfeited_by
 * @property {(string | null)[]} usernames
 */

/** @typedef {Terms & {id: string, username: string}} Offer */
/** @typedef {{id: string, amount: number, rating: number, games: number, match_ids: string[]}} Returned */

const SHOWN_MAX = 3;
/** A game that ends like this may have ended on a screen with nobody at it. */
const UNATTENDED = ['timeout', 'abandoned', 'incident'];

/** @param {string} id */
const isOnPageOf = (id) => location.hash === `#/game/${id}`;

/** @param {Unseen} unseen */
function moneyText({ stake, payout }) {
  if (payout === 0) {
    return stake === 0 ? '' : `Your stake of ${moneyWithCode(stake)} is lost.`;
  }
  return payout === stake
    ? `Your stake of ${moneyWithCode(stake)} was returned.`
    : `You were paid ${moneyWithCode(payout)}.`;
}

/** @param {Unseen} unseen */
function unseenText(unseen) {
  const { result, reason, seat, forfeited_by, usernames } = unseen;
  const seats = usernames.map((username) => ({ username: username ?? '[closed]' }));
  const others = seats.filter((_, at) => at !== seat).map(({ username }) => username);
  const game = `game with ${others.join(', ')}`;
  const headline = {
    win: `You won your ${game}.`,
    loss: `You lost your ${game}.`,
    draw: `Your ${game} was a draw.`,
    void: `Your ${game} is void.`,
  }[result];
  const how = endingText({ reason, forfeited_by, seats }, [seat]);
  return [headline, how, moneyText(unseen)].filter(Boolean).join(' ');
}

/** @param {Offer} offer */
function offerLine(offer) {
  const path = `/v1/matches/${offer.id}/rematch`;
  const consent = idempotentPost(path);
  return html(
    'p',
    {},
    `${offer.username} offers a rematch: ${termsText(offer)}`,
    asyncButton('Accept', async () => goToSeat((await consent()).id), 'primary'),
    asyncButton('Decline', idempotentPost(`${path}/decline`)),
  );
}

/** @param {Returned} returned */
function returnedText({ amount, rating, games }) {
  const back = [amount > 0 && moneyWithCode(amount), rating > 0 && counted(rating, 'rating point')];
  const got = back.filter(Boolean).join(' and ');
  return `You lost ${counted(games, 'game')} to a player who cheated. We are sorry. ${got && `You have ${got} back.`}`;
}

export function notices() {
  const element = html('div', { class: 'missed' });
  /** @type {{results: Unseen[], rematches: Offer[], restitutions: Returned[]}} */
  let known = { results: [], rematches: [], restitutions: [] };
  /** @type {Set<string>} also those that a read under way will still list */
  const seen = new Set();
  let reads = 0;
  let playerId = '';

  /** @param {string} id */
  async function markSeen(id) {
    if (!seen.has(id)) {
      seen.add(id);
      update();
      // If this fails, they are told once more on their next visit.
      await idempotentPost(`/v1/matches/${id}/seen`)().catch(() => {});
    }
  }

  /**
   * The game's own page tells its result.
   * @param {{id: string, reason: string}} ending
   * @param {boolean} [isAttended] the player has just pressed something
   */
  const markIfShown = ({ id, reason }, isAttended) =>
    isOnPageOf(id) &&
    (isAttended || !(document.hidden || UNATTENDED.includes(reason))) &&
    markSeen(id);

  /** @param {Unseen} unseen */
  function resultLine(unseen) {
    const see = link(`#/game/${unseen.id}`, 'See the game');
    see.addEventListener('click', () => setTimeout(markSeen, 0, unseen.id));
    return html(
      'p',
      {},
      unseenText(unseen),
      see,
      asyncButton('Dismiss', () => markSeen(unseen.id)),
    );
  }

  /** @param {Returned} returned */
  function returnedLine(returned) {
    const { id, games, match_ids } = returned;
    const dismiss = idempotentPost(`/v1/me/restitutions/${id}/seen`);
    return html(
      'p',
      {},
      returnedText(returned),
      link(`#/game/${match_ids[0]}`, games > 1 ? 'See the last game' : 'See the game'),
      asyncButton('Dismiss', () => dismiss().then(read)),
    );
  }

  function update() {
    if (playerId !== state.me.id) {
      playerId = state.me.id;
      known = { results: [], rematches: [], restitutions: [] };
      seen.clear();
      reads++;
    }
    // They wait while the player is at a game, whose board must not shift.
    const isAtGame = state.game?.holdsSeat && isOnPageOf(state.game.id);
    const isNews = (/** @type {{id: string}} */ { id }) => !isAtGame && !isOnPageOf(id);
    const offers = known.rematches.filter(isNews);
    const results = known.results.filter((one) => isNews(one) && !seen.has(one.id));
    const returns = known.restitutions.filter(isNews);
    refill(element, [offers, returns, results], () =>
      [...offers.map(offerLine), ...returns.map(returnedLine), ...results.map(resultLine)].slice(
        0,
        SHOWN_MAX,
      ),
    );
  }

  /** @param {boolean} [isAttended] */
  const markShown = (isAttended) => known.results.forEach((one) => markIfShown(one, isAttended));

  async function read() {
    const turn = ++reads;
    const reply = await sendForJson('/v1/me/notices');
    if (turn === reads) {
      known = reply;
      markShown();
      update();
    }
  }

  /** @param {Message} message */
  function onMessage({ type, id, seat, reason, result }) {
    const { game } = state;
    const isOwnEnd =
      game?.id === id &&
      (type === 'ended' ||
        (type === 'eliminated' &&
          game?.match.format === 'four' &&
          `${game.ownSeats}` === `${seat}`));
    if (isOwnEnd) {
      markIfShown({ id, reason: reason ?? result.reason });
    }
    if (type === 'result_seen') {
      seen.add(id);
      update();
    } else if (
      isSignedIn() &&
      (['account_read', 'rematch', 'restitution'].includes(type) || (isOwnEnd && !seen.has(id)))
    ) {
      read().catch(rereadAccountSoon);
    }
  }

  listen(onMessage);
  ['pointerdown', 'keydown'].forEach((type) => addEventListener(type, () => markShown(true)));
  document.addEventListener('visibilitychange', () => markShown());
  return { element, update };
}
