/** @file What support can do about a player. */
import { deed } from '../shell/api.js';
import { confirmDeed, field, reasonField } from '../shell/form.js';
import { currency, money, moneyWithCode, parseMoney } from '../shell/money.js';
import { button } from '../shell/parts.js';

/** @import { Player, Timeline } from './types.js' */

/** @param {import('../shell/app.js').Member} member */
export const mayAct = (member) => member.role === 'support';

/** @param {Player} player */
export function suspensionButton({ id, username, suspended }) {
  const verb = suspended ? 'Reinstate' : 'Suspend';
  const summary = suspended
    ? "They can play again, on every account that is known to be this person's."
    : "They can start no game, on any account that is known to be this person's. A live match finishes.";
  return button(verb, () => {
    const send = deed(`/v1/staff/players/${id}/suspension`);
    confirmDeed({
      title: `${verb} ${username}`,
      summary,
      fields: reasonField(),
      verb,
      async act({ reason }) {
        await send({ suspended: !suspended, reason });
        return `${username} is ${suspended ? 'reinstated' : 'suspended'}.`;
      },
    });
  });
}

/**
 * False once their whole stake has been proposed or paid.
 * @param {Timeline} timeline
 * @param {number} seat
 */
export function goodwillButton({ id, stake, players, entries }, seat) {
  const { id: player_id, username } = players[seat];
  const left = entries
    .filter(
      (entry) => entry.seat === seat && entry.proposal && entry.proposal.status !== 'rejected',
    )
    .reduce((rest, { proposal }) => rest - proposal.amount, stake);
  const amount = { name: 'amount', required: true, inputmode: 'decimal' };
  return (
    left > 0 &&
    button('Propose goodwill', () => {
      const send = deed('/v1/staff/proposals');
      confirmDeed({
        title: `Propose goodwill for ${username}`,
        summary: `The house pays back up to ${moneyWithCode(left)} of their stake in ${id}. The result stands, and nothing is paid until finance approves.`,
        fields: [
          field(`Amount in ${currency.code}`, {
            ...amount,
            value: money(left).replaceAll(',', ''),
          }),
          reasonField(),
        ],
        verb: 'Propose',
        async act({ amount, reason }) {
          const made = await send({
            kind: 'goodwill',
            player_id,
            match_id: id,
            amount: parseMoney(amount),
            reason,
          });
          return `Proposed ${made.id}. Finance must approve it.`;
        },
      });
    })
  );
}
