/** @file The finance views, in the order of the navigation. */
import { approvals } from './approvals.js';
import { audits } from './audits.js';
import { downloads } from './downloads.js';
import { match } from './match.js';
import { overview } from './overview.js';
import { periods } from './periods.js';
import { postings } from './postings.js';
import { transaction } from './transaction.js';
import { trialBalance } from './trial-balance.js';

const roles = ['finance', 'auditor'];

/** @type {import('../shell/app.js').View[]} */
export const FINANCE_VIEWS = [
  { path: '/', title: 'Overview', roles, draw: overview },
  { path: '/trial-balance', title: 'Trial balance', roles, draw: trialBalance },
  { path: '/postings', title: 'Postings', roles, draw: postings },
  { path: '/approvals', title: 'Approvals', roles, draw: approvals },
  { path: '/periods', title: 'Periods', roles, draw: periods },
  { path: '/audits', title: 'Audits', roles, draw: audits },
  { path: '/downloads', title: 'Downloads', roles, draw: downloads },
  { path: '/transactions/*', title: 'Transaction', roles, draw: transaction },
  { path: '/matches/*', title: 'Match', roles, draw: match },
];
