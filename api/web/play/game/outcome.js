/** @file After the end: the result, the money, the rating, the receipt, and a rematch. */
import { download, get, idempotentPost } from '../../common/api.js';
import { facts, link, row } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { money, moneyWithCode, signed } from '../../common/money.js';
import { asyncButton } from '../components.js';
import { resultText, signedMoney } from '../labels.js';
import { goToSeat, listen } from '../state.js';

/** @import { Match } from '../types.js' */
/** @import { Game } from './game.js' */
/** @import { Rating } from './player-panels.js' */

/**
 * @param {Match} match
 * @param {number} seat
 */
export const payoutOf = ({ settlement }, seat) =>
  settlement?.payouts.find((one) => one.seat === seat)?.amount ?? 0;

/**
 * @param {Game} game
 * @param {Rating[]} ratings
 */
export function outcome({ match, ownSeats }, ratings) {
  const [headline, how] = resultText(match, ownSeats);
  const [seat] = ownSeats;
  const { rating, change } = ratings[seat] ?? {};
  const paid = payoutOf(match, seat);
  const staked = match.stake > 0 && match.settlement;
  return [
    html('div', {}, html('h2', {}, headline), html('p', {}, how)),
    facts({
      'Paid to you': staked && seat !== undefined && moneyWithCode(paid),
      'After your stake': staked && seat !== undefined && signedMoney(paid - match.stake),
      Pot: staked && money(staked.pot),
      Fee: staked && money(staked.fee),
      Rating: typeof change === 'number' && `${(rating ?? 0) + change} (${signed(change)})`,
    }),
  ];
}

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function postgameActions({ id, match, playerId }, signal) {
  const path = `/v1/matches/${id}/rematch`;
  const holder = html('div', { class: 'stack' });
  const consent = async () => goToSeat((await idempotentPost(path)()).id);

  /** @param {Record<string, any>} rematch */
  function draw({ status, declined_by, lobby_id, accepted }) {
    const asked = status === 'offered' && !accepted.includes(playerId);
    const refused = status === 'declined' && declined_by !== playerId;
    const mayAsk = match.origin !== 'arena' && !lobby_id && !refused;
    fill(
      holder,
      (asked || refused) &&
        html(
          'p',
          { role: 'status' },
          asked ? 'You are offered a rematch.' : 'The rematch was declined.',
        ),
      row(
        (asked || mayAsk) && asyncButton(asked ? 'Accept' : 'Rematch', consent, 'primary'),
        asked && asyncButton('Decline', idempotentPost(`${path}/decline`)),
        !asked && lobby_id && link(`#/game/${lobby_id}`, 'Go to the rematch'),
        asyncButton('Receipt', () => download(`barricade-${id}.json`, `/v1/matches/${id}/receipt`)),
        link('#/', 'New game'),
      ),
    );
  }

  // An answer that was on its way when the socket brought news may be the older of the two.
  let news = 0;
  function read() {
    const asOf = news;
    // The buttons are there anyway, and say what is wrong if they are pressed.
    get(path).then(
      (rematch) => asOf === news && draw(rematch),
      () => {},
    );
  }
  listen((message) => {
    if (message.type === 'rematch' && message.id === id) {
      news++;
      draw(message);
    } else if (['welcome', 'missed'].includes(message.type)) {
      read();
    }
  }, signal);
  draw({ status: 'none' });
  read();
  return holder;
}
