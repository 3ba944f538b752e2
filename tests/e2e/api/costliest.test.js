/** @file The table of costliest requests is whole, and each of its entries gets its work done. */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Caller } from '../costliest/caller.js';
import { everyRoute, createFixture } from '../costliest/fixture.js';
import { senderOf, TABLE } from '../costliest/table.js';
import { Sandbox } from '../support/sandbox.js';

test('every route and message that the program serves has an entry that works', async (t) => {
  const sandbox = await Sandbox.start(t, everyRoute());
  const fixture = await createFixture(sandbox, { histories: [200, 2], longGames: 1, crowd: 2 });
  const [player, quitter] = fixture.accounts;

  const sent = new Set();
  const failures = [];
  for (const entry of TABLE) {
    const account = entry.by === 'quitter' ? quitter : player;
    const caller = new Caller(
      sandbox.node.address,
      senderOf(entry, account, fixture),
      (name, send) => {
        sent.add(name.split(',')[0]);
        return send();
      },
    );
    await entry.send(caller, account, fixture).catch(({ message }) => failures.push(message));
    caller.close();
  }

  assert.deepEqual(failures, []);
  const missing = [...fixture.routes, ...fixture.messages].filter((name) => !sent.has(name));
  assert.deepEqual(missing, [], `Add to tests/e2e/costliest/table.js: ${missing.join(', ')}`);
});
