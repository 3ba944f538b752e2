/** @file The metrics that the money alerts read. alerts_test.yml tests the rules over them. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { lose } from '../accounts/helpers.js';
import { newSecret } from '../accounts/provider.js';
import { problemOf } from '../support/rest.js';
import { until } from '../support/wait.js';
import { amended, chargeback, deposit, paid } from './events.js';
import { RealMoneySandbox, withdraw } from './real-money-sandbox.js';

it('shows a shortfall, refused events and waiting withdrawals as they come and go', async (t) => {
  const sandbox = await RealMoneySandbox.start(t, { 'large-withdrawal': 300 });
  const reach = (wanted) =>
    until(JSON.stringify(wanted), async () => {
      const text = await (await fetch(`http://${sandbox.node.opsAddress}/metrics`)).text();
      const lines = text.split('\n');
      return Object.entries(wanted).every(([name, value]) => {
        const shown = Number(
          lines.find((line) => line.startsWith(`barricade_${name} `))?.split(' ')[1],
        );
        return name.endsWith('_seconds') ? Math.floor(shown / 3600) === value : shown === value;
      });
    });
  const SIGNATURES = 'refusals_total{transport="http",code="bad_signature"}';
  const [SURPLUS, REFUSED] = ['cluster_surplus_minor_units', 'cluster_refused_events'];
  const [HELD_HOURS, UNKNOWN_HOURS] = ['held_withdrawal', 'unknown_outcome'].map(
    (what) => `cluster_oldest_${what}_age_seconds`,
  );

  const [loser, winner] = await sandbox.players(2, { funds: 500 });
  await lose(loser, winner, 500);
  await reach({
    [SURPLUS]: 80,
    [REFUSED]: 0,
    [SIGNATURES]: 0,
    [HELD_HOURS]: 0,
    [UNKNOWN_HOURS]: 0,
  });

  await sandbox.deliver(chargeback(loser.funding));
  problemOf(
    await sandbox.send(amended(deposit(winner, 5), { currency: 'EUR' })),
    422,
    'wrong_currency',
  );
  problemOf(await sandbox.send(deposit(winner, 5), { secret: newSecret() }), 401, 'bad_signature');
  const [sent, held] = [await withdraw(winner, 100), await withdraw(winner, 300)];
  await sandbox.database
    .run(`update withdrawals set requested_at = requested_at - interval '100 hours',
                                                     approved_at = approved_at - interval '80 hours'`);
  await reach({
    [SURPLUS]: -420,
    [REFUSED]: 1,
    [SIGNATURES]: 1,
    [HELD_HOURS]: 100,
    [UNKNOWN_HOURS]: 80,
  });
  const { items } = await sandbox.finance.read('/v1/staff/reports/solvency');
  assert.deepEqual(items.at(-1), { item: 'surplus', amount: -420 });

  await sandbox.deliver(paid(sent));
  await sandbox.decideWithdrawal(held, true);
  await sandbox.finance.post('/v1/staff/refused-events/e_1/dismiss', { reason: 'Refunded there' });
  await sandbox.postByHand({ kind: 'transfer', debit: 'bank', credit: 'equity', amount: 420 });
  await reach({ [SURPLUS]: 0, [REFUSED]: 0, [HELD_HOURS]: 0, [UNKNOWN_HOURS]: 0 });
});
