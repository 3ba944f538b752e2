/** @file The buttons that act. Each asks for a reason first, and says what will happen. */
import { choice } from '../../common/form.js';
import { moneyWithCode } from '../../common/money.js';
import { actionButton } from '../shell/action.js';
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
 * @param {object} [act.body] besides the chosen node
 * @param {() => Content} [act.fields] besides the reason
 * @param {string} act.done what to announce, unless it has to wait for a second member
 */
function opsButton({ body, done, ...action }) {
  const made = actionButton({
    ...action,
    body: ({ node }) => ({ ...body, node: node || undefined }),
    done: ({ id, status }) =>
      status === 'waiting' ? `Proposed as ${id}. It waits for a second member.` : done,
  });
  made.ariaLabel = action.title;
  return made;
}

export const stopStaking = () =>
  opsButton({
    label: 'Stop staking',
    title: 'Stop staking',
    summary:
      'No new staked match starts, on any node, and staked lobbies and searches end. Live matches and free games go on.',
    path: 'staking',
    body: { paused: true },
    done: 'Staking is stopped.',
  });

export const restartStaking = () =>
  opsButton({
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
  return opsButton({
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
  opsButton({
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
  return opsButton({
    label: 'Void',
    title: `Void ${match.id}`,
    summary: `Ends ${between(match)} with no winner, for good. ${match.stake > 0 ? refund : ''}`,
    path: `matches/${match.id}/void`,
    done: `${match.id} is being voided.`,
  });
}

/** @param {LiveNode} node */
export const drainNode = (node) =>
  opsButton({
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
    opsButton({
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
  const clear = opsButton({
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
