/**
 * @file Every route of the program, tried by every kind of caller. Only the method and the path
 * come from that table: who may use a route is stated here, so that the two must agree.
 */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { SECRET, signed } from './provider.js';
import { ROLES, ROUTES } from './routes.js';
import { addStaff } from './staff.js';
import { PAYMENTS_SECRET } from '../payments/events.js';
import { insertPuzzles } from '../social/known-puzzles.js';
import { Match } from '../support/match.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

/** `player` is the one whose match and id are in the path. `another` has nothing to do with them. */
const PLAYERS = ['player', 'another'];
const ANYONE = ['nobody', 'provider', 'payments', ...PLAYERS, ...ROLES];
const READERS = ['finance', 'auditor'];

const all = (callers, status) => Object.fromEntries(callers.map((caller) => [caller, status]));
const ownMatch = (status) => ({ player: status, another: 404 });

/** The status for each caller who is let in. The rest must be turned away. */
const ADMITTED = {
  'GET /healthz': all(ANYONE, 200),
  'GET /readyz': all(ANYONE, 200),
  'GET /v1/openapi.json': all(ANYONE, 200),
  'GET /v1/info': all(ANYONE, 200),
  'GET /v1/keys': all(ANYONE, 200),
  'GET /v1/ws': all(ANYONE, 426),
  'POST /v1/sign-in': all(ANYONE, 400),
  'POST /v1/sandbox/sign-in': all(ANYONE, 400),
  'POST /v1/sign-out': all(PLAYERS, 200),

  'GET /v1/me': all(PLAYERS, 200),
  'GET /v1/me/account': all(PLAYERS, 200),
  'GET /v1/me/activity': all(PLAYERS, 200),
  'GET /v1/me/notices': all(PLAYERS, 200),
  'GET /v1/me/matches': all(PLAYERS, 200),
  'POST /v1/me/terms': all(PLAYERS, 200),
  'GET /v1/me/budgets': all(PLAYERS, 200),
  'POST /v1/me/budgets': all(PLAYERS, 400),
  'POST /v1/me/budgets/cancel-pending': all(PLAYERS, 400),
  'POST /v1/me/cool-off': all(PLAYERS, 400),
  'POST /v1/me/self-exclusion': all(PLAYERS, 400),
  'POST /v1/me/close': { player: 409, another: 200 },
  'GET /v1/me/blocks': all(PLAYERS, 200),
  'POST /v1/players/{player_id}/block': { player: 409, another: 200 },
  'POST /v1/players/{player_id}/unblock': { player: 409, another: 200 },

  'GET /v1/wallet': all(PLAYERS, 200),
  'GET /v1/wallet/statement': all(PLAYERS, 200),
  'GET /v1/deposits': all(PLAYERS, 200),
  'POST /v1/deposits': all(PLAYERS, 400),
  'POST /v1/me/verification': all(PLAYERS, 200),
  'POST /v1/sandbox/deposits/{deposit_id}/pay': all(PLAYERS, 404),
  'POST /v1/sandbox/identity': all(PLAYERS, 200),
  'GET /v1/withdrawals': all(PLAYERS, 200),
  'POST /v1/withdrawals': all(PLAYERS, 400),
  'GET /v1/eligibility': all(PLAYERS, 400),
  'GET /v1/quote': all(ANYONE, 400),
  'GET /v1/queue': all(PLAYERS, 200),
  'POST /v1/queue': all(PLAYERS, 400),
  'DELETE /v1/queue': all(PLAYERS, 200),
  'GET /v1/lobbies': all(PLAYERS, 200),
  'POST /v1/lobbies': all(PLAYERS, 400),
  'POST /v1/lobbies/{id}/join': { player: 409, another: 403 },
  'POST /v1/lobbies/{id}/leave': { player: 409, another: 403 },
  'GET /v1/matches': all(PLAYERS, 200),
  'GET /v1/matches/{id}': ownMatch(200),
  'GET /v1/matches/{id}/review': ownMatch(409),
  'GET /v1/matches/{id}/ledger': ownMatch(200),
  'GET /v1/matches/{id}/hints': ownMatch(200),
  'POST /v1/hints': all(ANYONE, 200),

  'GET /v1/ranks': all(ANYONE, 200),
  'GET /v1/ratings': all(PLAYERS, 400),
  'GET /v1/matches/{id}/ratings': ownMatch(200),
  'GET /v1/players': all(PLAYERS, 400),
  'GET /v1/players/{player_id}': all(PLAYERS, 200),
  'GET /v1/leaderboard': all(PLAYERS, 200),
  'GET /v1/seasons': all(PLAYERS, 200),

  'GET /v1/matches/{id}/chat': ownMatch(200),
  'POST /v1/matches/{id}/chat': all(PLAYERS, 400),
  'POST /v1/matches/{id}/chat/mute': ownMatch(200),
  'POST /v1/matches/{id}/chat/unmute': ownMatch(200),
  'POST /v1/matches/{id}/chat/report': all(PLAYERS, 400),
  'GET /v1/staff/chat-reports': all(['support', 'auditor'], 200),
  'GET /v1/staff/chat-reports/{report_id}': all(['support', 'auditor'], 404),
  'POST /v1/staff/chat-reports/{report_id}/decision': { support: 400 },
  'GET /v1/staff/players/{player_id}/conduct': all(['support', 'auditor'], 200),
  'POST /v1/staff/players/{player_id}/unsilence': { support: 409 },

  'POST /v1/matches/{id}/suspicions': all(PLAYERS, 400),
  'GET /v1/staff/flags': all(['support', 'finance', 'auditor'], 200),
  'GET /v1/staff/flags/{flag_id}': all(['support', 'finance', 'auditor'], 404),
  'POST /v1/staff/flags/{flag_id}/decision': all(['support', 'finance'], 400),

  'GET /v1/invite': all(PLAYERS, 400),
  'POST /v1/invite/join': all(PLAYERS, 400),
  'POST /v1/matches/{id}/seen': ownMatch(200),
  'GET /v1/matches/{id}/rematch': ownMatch(200),
  'POST /v1/matches/{id}/rematch': ownMatch(409),
  'POST /v1/matches/{id}/rematch/decline': ownMatch(200),

  'GET /v1/arenas': all(PLAYERS, 200),
  'GET /v1/arenas/{arena_id}': all(PLAYERS, 404),
  'GET /v1/arenas/{arena_id}/games': all(PLAYERS, 404),
  'POST /v1/arenas/{arena_id}/join': all(PLAYERS, 404),
  'POST /v1/arenas/{arena_id}/pause': all(PLAYERS, 404),
  'POST /v1/arenas/{arena_id}/leave': all(PLAYERS, 404),
  'GET /v1/staff/arenas': all(['ops', 'support', 'auditor'], 200),
  'GET /v1/staff/arenas/{arena_id}': all(['ops', 'support', 'auditor'], 404),
  'POST /v1/staff/arenas': all(['ops', 'support'], 400),
  'POST /v1/staff/arenas/{arena_id}/cancel': all(['ops', 'support'], 404),

  'GET /v1/puzzles/daily': all(PLAYERS, 200),
  'POST /v1/puzzles/daily/moves': all(PLAYERS, 400),
  'GET /v1/puzzles/rush': all(PLAYERS, 404),
  'POST /v1/puzzles/rush': all(PLAYERS, 201),
  'POST /v1/puzzles/rush/moves': all(PLAYERS, 400),
  'POST /v1/puzzles/rush/resign': all(PLAYERS, 200),
  'GET /v1/puzzles/rush/scores': all(PLAYERS, 200),

  // This node has no signing key, which it says before it looks at the match.
  'GET /v1/matches/{id}/receipt': all(PLAYERS, 409),
  'GET /v1/staff/matches/{id}/receipt': all(READERS, 409),
  'GET /v1/staff/head': all(READERS, 409),

  'POST /v1/webhooks/identity': { provider: 200 },
  'POST /v1/webhooks/payments': { payments: 200 },

  'GET /v1/staff/withdrawals': all(READERS, 200),
  'POST /v1/staff/withdrawals/{withdrawal_id}/decision': { finance: 404 },
  'GET /v1/staff/suspense': all(READERS, 200),
  'GET /v1/staff/refused-events': all(READERS, 200),
  'GET /v1/staff/flags/{flag_id}/restitution': { support: 404, finance: 404, auditor: 404 },
  'POST /v1/me/restitutions/{notice_id}/seen': all(PLAYERS, 404),
  'POST /v1/staff/refused-events/{event_id}/dismiss': { finance: 404 },
  'POST /v1/staff/deposits/{deposit_id}/refund': { finance: 404 },
  'GET /v1/staff/proposals': all(READERS, 200),
  'POST /v1/staff/proposals': { finance: 400, support: 400 },
  'POST /v1/staff/proposals/{proposal_id}/decision': { finance: 404 },

  'GET /v1/staff/reports/trial-balance': all(READERS, 200),
  'GET /v1/staff/reports/statement': all(READERS, 400),
  'GET /v1/staff/reports/fees': all(READERS, 200),
  'GET /v1/staff/reports/solvency': all(READERS, 200),
  'GET /v1/staff/reports/aged': all(READERS, 200),
  'GET /v1/staff/reports/player-days': all(READERS, 200),
  'GET /v1/staff/reports/summary-journal': all(READERS, 200),
  'GET /v1/staff/reports/periods': all(READERS, 200),
  'GET /v1/staff/export': all(READERS, 400),
  'POST /v1/staff/periods': { finance: 400 },
  'GET /v1/staff/periods/checks': all(READERS, 400),
  'POST /v1/staff/statement-parts': { finance: 400 },
  'POST /v1/staff/reconciliations': { finance: 400 },
  'GET /v1/staff/transactions': all(READERS, 200),
  'GET /v1/staff/transactions/{transaction_id}': all(READERS, 404),
  'GET /v1/staff/matches/{id}': all(READERS, 200),
  'GET /v1/staff/overview': all(['ops', 'auditor'], 200),
  'GET /v1/staff/charts': all(['ops', 'auditor'], 200),
  'GET /v1/staff/audits': all(READERS, 200),

  'GET /v1/staff/me': all(ROLES, 200),
  'GET /v1/staff/log': { auditor: 200 },
  'GET /v1/staff/players/{player_id}': all(['support', ...READERS], 200),
  'POST /v1/staff/players/{player_id}/self-exclusion': { support: 400 },
  'POST /v1/staff/players/{player_id}/lift-chargeback-block': { support: 409, finance: 409 },
  'POST /v1/staff/players/{player_id}/verification': { support: 200 },
  'POST /v1/staff/players/{player_id}/suspension': { support: 200 },
  'POST /v1/staff/staking': { ops: 200 },

  'GET /v1/staff/players': all(ROLES, 400),
  'GET /v1/staff/players/{player_id}/matches': all(ROLES, 200),
  'GET /v1/staff/matches/{id}/goodwill': all(['support', ...READERS], 200),
  'GET /v1/staff/matches/{id}/timeline': all(['support', 'ops', 'auditor'], 200),

  'GET /v1/staff/interventions': all(['ops', 'support', 'auditor'], 200),
  'POST /v1/staff/interventions/{intervention_id}/decision': { ops: 404 },
  'POST /v1/staff/incidents': { ops: 400 },
  'POST /v1/staff/incidents/{intervention_id}/clear': { ops: 404 },
  'POST /v1/staff/matches/{id}/void': { ops: 200 },
  'POST /v1/staff/nodes/{node_id}/drain': { ops: 404 },
};

/** Good for the webhooks and most staff routes. Some routes admit the caller and refuse it. */
const BODY = {
  type: 'other',
  version: '1',
  verified: false,
  suspended: false,
  paused: false,
  approved: false,
  reason: 'Trying',
};

describe('access', () => {
  const sandbox = Sandbox.forSuite({
    ...NO_TIMEOUTS,
    'identity-secret': SECRET,
    'payments-secret': PAYMENTS_SECRET,
  });
  const staff = {};
  let match;

  before(async () => {
    const players = await Promise.all(
      ['player', 'opponent'].map((username) => sandbox.player({ username })),
    );
    match = await Match.start(players, { stake: 500, private: true });
    await insertPuzzles(sandbox.database);
    await Promise.all(ROLES.map(async (role) => (staff[role] = await addStaff(sandbox, role))));
  });

  /** Players sign in afresh, since some routes sign them out. */
  async function credentials(caller) {
    const secret = { provider: SECRET, payments: PAYMENTS_SECRET }[caller];
    if (secret) {
      return { headers: signed(BODY, { secret }).headers };
    }
    const holder = PLAYERS.includes(caller)
      ? await sandbox.player({ username: caller })
      : staff[caller];
    return { token: holder?.token };
  }

  it('is stated for every route, and for no other', () => {
    assert.deepEqual(
      Object.keys(ADMITTED).sort(),
      ROUTES.map(({ method, path }) => `${method} ${path}`).sort(),
    );
  });

  for (const { method, path } of ROUTES) {
    it(`${method} ${path}`, async () => {
      const admitted = ADMITTED[`${method} ${path}`];
      assert(admitted, 'State who may use this route');
      const { id } = match.seats.find(({ username }) => username === 'player');
      const target = path
        .replace('{id}', match.id)
        .replace('{player_id}', id)
        .replace(/\{\w+\}/, 'unknown');
      const forStaff = ROLES.some((role) => role in admitted);

      for (const caller of ANYONE) {
        const options = {
          ...(await credentials(caller)),
          ...(method === 'POST' && { body: BODY }),
        };
        const expected = admitted[caller] ?? (forStaff && ROLES.includes(caller) ? 403 : 401);
        for (const verb of method === 'GET' && path !== '/v1/ws' ? ['GET', 'HEAD'] : [method]) {
          const reply = await sandbox.node.request(verb, target, options);
          assert.equal(reply.status, expected, `${verb} as ${caller}: ${reply.text}`);
        }
      }
    });
  }
});
