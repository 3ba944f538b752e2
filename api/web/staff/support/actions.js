/** @file What support can do about a player. */
import { idempotentPost } from '../../common/api.js';
import { button } from '../../common/components.js';
import { confirmAction, field, reasonField } from '../../common/form.js';
import { currency, money, moneyWithCode, parseMoney } from '../../common/money.js';

/** @import { Player, Report, Timeline } from './types.js' */

const SUSPENSION =
  "They can neither start a game nor chat, on any account that is known to be this person's. A live match finishes.";

/** @param {import('../shell/app.js').Member} member */
export const mayAct = (member) => member.role === 'support';

/** @param {Player} player */
export function suspensionButton({ id, username, suspended }) {
  const verb = suspended ? 'Reinstate' : 'Suspend';
  const summary = suspended
    ? "They can play again, on every account that is known to be this person's."
    : SUSPENSION;
  return button(verb, () => {
    const send = idempotentPost(`/v1/staff/players/${id}/suspension`);
    confirmAction({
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
      const send = idempotentPost('/v1/staff/proposals');
      confirmAction({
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

/** @param {Player} player */
export const unsilenceButton = ({ id, username }) =>
  button('Lift silence', () => {
    const send = idempotentPost(`/v1/staff/players/${id}/unsilence`);
    confirmAction({
      title: `Lift the silence of ${username}`,
      summary: "They can chat again, on every account that is known to be this person's.",
      fields: reasonField(),
      verb: 'Lift silence',
      async act({ reason }) {
        await send({ reason });
        return `${username} is no longer silenced.`;
      },
    });
  });

/** @param {Report} report */
export function decisionButtons({ id, accused: { username } }) {
  const days = { name: 'days', type: 'number', min: 1, max: 365, value: 7, required: true };
  const choices = [
    {
      action: 'dismiss',
      verb: 'Dismiss',
      title: `Dismiss ${id}`,
      summary: `Nothing happens to ${username}.`,
      done: `${id} is dismissed.`,
    },
    {
      action: 'silence',
      verb: 'Silence',
      title: `Silence ${username}`,
      summary: "They can play but not chat, on any account that is known to be this person's.",
      done: `${username} is silenced.`,
    },
    {
      action: 'suspend',
      verb: 'Suspend',
      title: `Suspend ${username}`,
      summary: SUSPENSION,
      done: `${username} is suspended.`,
    },
  ];
  return choices.map(({ action, done, ...words }) =>
    button(words.verb, () => {
      const send = idempotentPost(`/v1/staff/chat-reports/${id}/decision`);
      confirmAction({
        ...words,
        fields: [action === 'silence' && field('Days', days), reasonField()],
        async act({ days, reason }) {
          await send({ action, days: days && Number(days), reason });
          return done;
        },
      });
    }),
  );
}
