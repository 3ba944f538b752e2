/** @file The staff pages' views, in the order of the navigation. */
import { staffLog } from './auditor/log.js';
import { approvals } from './finance/approvals.js';
import { audits } from './finance/audits.js';
import { downloads } from './finance/downloads.js';
import { match } from './finance/match.js';
import { overview } from './finance/overview.js';
import { periods } from './finance/periods.js';
import { postings, transaction } from './finance/postings.js';
import { reconcile } from './finance/reconcile.js';
import { summaryJournal } from './finance/summary-journal.js';
import { trialBalance } from './finance/trial-balance.js';
import { ARENA_VIEWS } from './ops/arenas.js';
import { operations } from './ops/page.js';
import { player } from './player/page.js';
import { search } from './player/search.js';
import { start } from './shell/app.js';
import { chatReport, chatReports } from './support/chat-reports.js';
import { CONDUCT_ROLES } from './support/conduct.js';
import { flag, flags } from './support/flags.js';
import { timeline } from './support/timeline.js';

const FINANCE_ROLES = ['finance', 'auditor'];
const SUPPORT_ROLES = ['support', 'ops', 'auditor'];
const FLAG_ROLES = ['support', 'finance', 'auditor'];

start([
  { path: '/', title: 'Overview', roles: FINANCE_ROLES, draw: overview },
  { path: '/trial-balance', title: 'Trial balance', roles: FINANCE_ROLES, draw: trialBalance },
  { path: '/journal', title: 'Journal', roles: FINANCE_ROLES, draw: summaryJournal },
  { path: '/postings', title: 'Postings', roles: FINANCE_ROLES, draw: postings },
  { path: '/approvals', title: 'Approvals', roles: FINANCE_ROLES, draw: approvals },
  { path: '/players', title: 'Players', roles: ['finance'], draw: search },
  { path: '/reconcile', title: 'Reconcile', roles: ['finance'], draw: reconcile },
  { path: '/periods', title: 'Periods', roles: FINANCE_ROLES, draw: periods },
  { path: '/audits', title: 'Audits', roles: FINANCE_ROLES, draw: audits },
  { path: '/downloads', title: 'Downloads', roles: FINANCE_ROLES, draw: downloads },
  { path: '/transactions/*', title: 'Transaction', roles: FINANCE_ROLES, draw: transaction },
  { path: '/matches/*', title: 'Match', roles: FINANCE_ROLES, draw: match },
  { path: '/ops', title: 'Operations', roles: ['ops', 'auditor'], draw: operations },
  { path: '/support', title: 'Support', roles: SUPPORT_ROLES, draw: search },
  { path: '/players/*', title: 'Player', roles: [...SUPPORT_ROLES, 'finance'], draw: player },
  { path: '/timeline/*', title: 'Timeline', roles: SUPPORT_ROLES, draw: timeline },
  { path: '/chat-reports', title: 'Chat reports', roles: CONDUCT_ROLES, draw: chatReports },
  { path: '/chat-reports/*', title: 'Chat report', roles: CONDUCT_ROLES, draw: chatReport },
  { path: '/flags', title: 'Fair play', roles: FLAG_ROLES, draw: flags },
  { path: '/flags/*', title: 'Flag', roles: FLAG_ROLES, draw: flag },
  ...ARENA_VIEWS,
  { path: '/log', title: 'Staff log', roles: ['auditor'], draw: staffLog },
]);
