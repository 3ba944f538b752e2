/** @file Chargebacks that release 0.1.0 booked go on rightly once its database is migrated. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { audit } from '../books/chain.js';
import { Cluster } from '../support/cluster.js';
import { Fixture } from './upgrade/fixture.js';

/** For the release's own functions. Each chargeback is named as its deposit. */
const HISTORY = `
  select receive_deposit(name, 'p_5', 5, 1000) from unnest('{standing,reversed}'::text[]) name;
  select receive_chargeback(name, name, 400, false)
  from unnest('{standing,reversed,waiting}'::text[]) name;
  select receive_chargeback(name, name, 400, true)
  from unnest('{reversed,waiting_reversed}'::text[]) name;`;

it('takes repeats of what 0.1.0 booked as repeats, and books what is new', async (t) => {
  const fixture = Fixture.all().find(({ version }) => version === '0.1.0');
  const cluster = await Cluster.create();
  t.after(() => cluster.stop());
  const database = await fixture.restore(cluster, (old) => old.run(HISTORY));

  const net = () => database.value('select available - owed from wallets where id = 5');
  async function gain(call) {
    const before = await net();
    assert.equal((await database.value(call)).refusal, undefined, call);
    return (await net()) - before;
  }
  const event = (name, amount, reversal, stamp) =>
    gain(`receive_chargeback('${name}', '${name}', ${amount}, ${reversal}, ${stamp})`);
  const arrive = (name) => gain(`receive_deposit('${name}', 'p_5', 5, 1000, '{"*": 18}')`);
  const blocked = () => database.value('is_charged_back(5)');

  for (const [taken, reversed] of [
    ['null', 'null'],
    ["'2020-01-01'", "'2020-01-02'"],
  ]) {
    assert.equal(await event('standing', 400, false, taken), 0);
    assert.equal(await event('reversed', 400, true, reversed), 0);
    assert.equal(await event('reversed', 400, false, taken), 0);
  }
  assert.deepEqual([await event('standing', 150, true, 'now()'), await blocked()], [150, true]);
  assert.deepEqual([await event('standing', 250, true, 'now()'), await blocked()], [250, false]);
  assert.deepEqual([await arrive('waiting_reversed'), await blocked()], [1000, false]);
  assert.deepEqual([await arrive('waiting'), await blocked()], [600, true]);
  assert.equal(await event('reversed', 400, false, 'now()'), -400);

  const run = await audit(database, { 'public-key': fixture.publicKeyFile });
  assert.equal(run.code, 0, run.stdout + run.stderr);
});
