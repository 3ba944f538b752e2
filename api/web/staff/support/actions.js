/** @file What support can do about a player's conduct. */
import { field } from '../../common/form.js';
import { actionButton } from '../shell/action.js';

/** @import { Report } from './types.js' */

/** @typedef {{id: string, username: string}} Named */

export const EVERY_ACCOUNT = "every account that is known to be this person's";

const SUSPENSION = `They can neither start a game nor chat, on ${EVERY_ACCOUNT}. A live match finishes.`;

/** @param {import('../shell/app.js').Member} member */
export const mayAct = (member) => member.role === 'support';

/** @param {Named & {suspended: boolean, charged_back: boolean}} player */
export function suspensionButton({ id, username, suspended, charged_back }) {
  const label = suspended ? 'Reinstate' : 'Suspend';
  const rest = charged_back
    ? 'A chargeback still keeps them from staking.'
    : 'Any other block stays.';
  return actionButton({
    label,
    title: `${label} ${username}`,
    summary: suspended ? `This lifts the suspension, on ${EVERY_ACCOUNT}. ${rest}` : SUSPENSION,
    path: `players/${id}/suspension`,
    body: () => ({ suspended: !suspended }),
    done: () => `${username} is ${suspended ? 'reinstated' : 'suspended'}.`,
  });
}

/** @param {Named} player */
export const unsilenceButton = ({ id, username }) =>
  actionButton({
    label: 'Lift silence',
    title: `Lift the silence of ${username}`,
    summary: `They can chat again, on ${EVERY_ACCOUNT}.`,
    path: `players/${id}/unsilence`,
    done: () => `${username} is no longer silenced.`,
  });

/** @param {Report} report */
export function decisionButtons({ id, accused: { username } }) {
  const days = { name: 'days', type: 'number', min: 1, max: 365, value: 7, required: true };
  const choices = [
    {
      action: 'dismiss',
      label: 'Dismiss',
      title: `Dismiss ${id}`,
      summary: `Nothing happens to ${username}.`,
      done: `${id} is dismissed.`,
    },
    {
      action: 'silence',
      label: 'Silence',
      title: `Silence ${username}`,
      summary: "They can play but not chat, on any account that is known to be this person's.",
      done: `${username} is silenced.`,
    },
    {
      action: 'suspend',
      label: 'Suspend',
      title: `Suspend ${username}`,
      summary: SUSPENSION,
      done: `${username} is suspended.`,
    },
  ];
  return choices.map(({ action, done, ...words }) =>
    actionButton({
      ...words,
      path: `chat-reports/${id}/decision`,
      fields: () => action === 'silence' && field('Days', days),
      body: (values) => ({ action, days: values.days && Number(values.days) }),
      done: () => done,
    }),
  );
}
