/** @file The support views. */
import { CONDUCT_ROLES } from './conduct.js';
import { flag, flags } from './flags.js';
import { player, search } from './players.js';
import { queue, report } from './reports.js';
import { timeline } from './timeline.js';

const roles = ['support', 'ops', 'auditor'];
const reviewers = ['support', 'finance', 'auditor'];

/** @type {import('../shell/app.js').View[]} */
export const SUPPORT_VIEWS = [
  { path: '/support', title: 'Support', roles, draw: search },
  { path: '/players/*', title: 'Player', roles, draw: player },
  { path: '/timeline/*', title: 'Timeline', roles, draw: timeline },
  { path: '/chat-reports', title: 'Chat reports', roles: CONDUCT_ROLES, draw: queue },
  { path: '/chat-reports/*', title: 'Chat report', roles: CONDUCT_ROLES, draw: report },
  { path: '/flags', title: 'Fair play', roles: reviewers, draw: flags },
  { path: '/flags/*', title: 'Flag', roles: reviewers, draw: flag },
];
