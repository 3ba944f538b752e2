/** @file The buttons that act. Each asks for a reason first, and says what will happen. */
import { idempotentPost } from '../../common/api.js';
import { html } from '../../common/dom.js';
import { choice, confirmAction, reasonField } from '../../common/form.js';
import { moneyWithCode } from '../../common/money.js';
import { addressOf, sidesOf } from './labels.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Clock, Intervention, LiveNode } from './types.js' */

const PAUSE =
  'Clocks stop until the incident is cleared, and the interrupted turn then starts afresh. ' +
  'Pausing a staked match by hand a second time needs a second member.';

/**
 * @param {object} act
 * @param {string} act.label on the button
 * @param {string} act.title of the dialog, and the button's name for a screen reader
 * @param {string} act.summary
 * @param {string} act.path under /v1/staff/
 * @param {object} [act.body] besides the fields' values
 * @param {() => Content} [act.fields] besides the reason
 * @param {string} act.done what to announce, unless it has to wait for a second member
 */
function actionButton({ label, title, summary, path, body, fields, done }) {
  function onclick() {
    const send = idempotentPost(`/v1/staff/${path}`);
    const act = async (/** @type {Record<string, string>} */ values) => {
      const given = Object.entries(values).filter(([, value]) => value !== '');
      const { id, status } = await send({ ...body, ...Object.fromEntries(given) });
      return status === 'waiting' ? `Proposed as ${id}. It waits for a second member.` : done;
    };
    confirmAction({ title, summary, fields: [fields?.(), reasonField()].flat(), verb: label, act });
  }
  return html('button', { type: 'button', 'aria-label': title, onclick }, label);
}

export const stopStaking = () =>
  actionButton({
    label: 'Stop staking',
    title: 'Stop staking',
    summary:
      'No new staked match starts, on any node, and staked lobbies and searches end. Live matches and free games go on.',
    path: 'staking',
    body: { paused: true },
    done: 'Staking is stopped.',
  });

export const restartStaking = () =>
  actionButton({
    label: 'Restart staking',
    title: 'Restart staking',
    summary: 'Players can start staked matches again, on every node.',
    path: 'staking',
    body: { paused: false },
    done: 'Staking has restarted.',
  });

/** @param {() => LiveNode[]} nodes as they are when the button is pressed */
export function declareIncident(nodes) {
  const scopes = () => nodes().map((node) => [node.id, `Those on ${addressOf(node)}`]);
  return actionButton({
    label: 'Declare an incident',
    title: 'Declare an incident',
    summary: PAUSE,
    path: 'incidents',
    fields: () =>
      choice('Matches to pause', 'node', {
        '': 'All, on every node',
        ...Object.fromEntries(scopes()),
      }),
    done: 'The incident is declared.',
  });
}

/** @param {Clock} match */
const between = (match) => `${sidesOf(match).mover} ${sidesOf(match).others}`;

/** @param {Clock} match */
export const pauseMatch = (match) =>
  actionButton({
    label: 'Pause',
    title: `Pause ${match.id}`,
    summary: `Declares an incident for ${between(match)}. ${PAUSE}`,
    path: 'incidents',
    body: { match_id: match.id },
    done: `The incident is declared for ${match.id}.`,
  });

/** @param {Clock} match */
export function voidMatch(match) {
  const share = match.out.length > 0 ? ', and a share of the stakes of those who are out' : '';
  const refund = `Each gets ${moneyWithCode(match.stake)} back${share}. A second member must approve, and play goes on until then.`;
  return actionButton({
    label: 'Void',
    title: `Void ${match.id}`,
    summary: `Ends ${between(match)} with no winner, for good. ${match.stake > 0 ? refund : ''}`,
    path: `matches/${match.id}/void`,
    done: `${match.id} is being voided.`,
  });
}

/** @param {LiveNode} node */
export const drainNode = (node) =>
  actionButton({
    label: 'Drain',
    title: `Drain ${addressOf(node)}`,
    summary:
      'It hands its matches to the other nodes, and exits. Players keep the time that they had.',
    path: `nodes/${node.id}/drain`,
    done: `${addressOf(node)} is draining.`,
  });

/**
 * What a member can do about an open intervention.
 * @param {Intervention} intervention
 * @param {string} what it does, in a few words
 * @param {string} member their name
 */
export function decisions({ id, kind, status, reason, proposer, approver }, what, member) {
  const own = proposer.toLowerCase() === member.toLowerCase();
  const about = `${what}. ${proposer} gave the reason “${reason}”.`;
  /** @type {(label: string, approved: boolean, effect: string, done: string) => HTMLElement} */
  const decision = (label, approved, effect, done) =>
    actionButton({
      label,
      title: `${label} ${id}`,
      summary: `${about} ${effect}`,
      path: `interventions/${id}/decision`,
      body: { approved },
      done: `${done} ${id}.`,
    });

  if (status === 'waiting') {
    return own
      ? [decision('Withdraw', false, 'It will not happen.', 'Withdrew')]
      : [
          decision('Approve', true, 'It takes effect at once.', 'Approved'),
          decision('Reject', false, 'It will not happen.', 'Rejected'),
        ];
  }
  const clear = actionButton({
    label: 'Clear',
    title: `Clear ${id}`,
    summary: `${about} Each match resumes once its player to move is connected.`,
    path: `incidents/${id}/clear`,
    done: `Cleared ${id}.`,
  });
  const seconding =
    'With a second member, a pause that outlasts the outage limit voids staked matches too.';
  return kind === 'incident'
    ? [!own && approver === null && decision('Second', true, seconding, 'Seconded'), clear]
    : [];
}
