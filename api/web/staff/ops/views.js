/** @file The ops view. */
import { operations } from './page.js';

/** @type {import('../shell/app.js').View[]} */
export const OPS_VIEWS = [
  { path: '/ops', title: 'Operations', roles: ['ops', 'auditor'], draw: operations },
];
