/** @file The support views. */
import { player, search } from './players.js';
import { timeline } from './timeline.js';

const roles = ['support', 'ops', 'auditor'];

/** @type {import('../shell/app.js').View[]} */
export const SUPPORT_VIEWS = [
  { path: '/support', title: 'Support', roles, draw: search },
  { path: '/players/*', title: 'Player', roles, draw: player },
  { path: '/timeline/*', title: 'Timeline', roles, draw: timeline },
];
