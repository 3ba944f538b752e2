/** @file Background jobs, as nodes run them. */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const NONE_DUE = 'select count(*) = 0 from due_jobs';

test('a job runs once, though both nodes offer to', async (t) => {
  const sandbox = await Sandbox.start(t);
  const { database } = sandbox;
  await sandbox.addNode();
  await sandbox.player();
  await until('the first runs', () => database.value(NONE_DUE));
  await database.run(`
    create table offers (backend integer);
    grant insert on offers to public;
    create function note_offer() returns trigger language plpgsql
      as 'begin insert into offers values (pg_backend_pid()); return null; end';
    create trigger noted after update of tried_at on jobs execute function note_offer();
    update tokens set expires_at = now() - interval '2 days';
    update jobs set due_at = now(), runs = 0`);

  await until('both to offer', () =>
    database.value('select count(distinct backend) > 1 from offers'),
  );
  await until('the runs', () => database.value(NONE_DUE));
  assert.equal(await database.value("select runs from jobs where name = 'expire_tokens'"), 1);
  assert.equal(await database.value('select count(*) from tokens'), 0);
});

for (const [failure, body] of [
  ['fails', 'raise exception $$broken$$'],
  ['times out', 'perform pg_cancel_backend(pg_backend_pid()); perform pg_sleep(10)'],
]) {
  test(`a job that ${failure} is logged, stays due, and stops no other`, async (t) => {
    const sandbox = await Sandbox.start(t, { 'retention-days': 1 });
    const { database, node } = sandbox;
    const [leaver] = await sandbox.players(2);
    await leaver.post('/v1/me/close');
    await until('the first runs', () => database.value(NONE_DUE));
    await database.run(`
      create or replace function expire_chat(most integer) returns void language plpgsql
        as 'begin ${body}; end';
      update tokens set expires_at = now() - interval '2 days';
      update players set closed_at = closed_at - interval '2 days';
      update jobs set due_at = now()`);

    await until('the others', () =>
      database.value("select array_agg(name) = '{expire_chat}' from due_jobs"),
    );
    assert.equal(await database.value('select count(*) from tokens'), 0);
    assert.equal(await database.value('select count(username) from players'), 1);
    await until('the log', () => node.log.some(({ job }) => job === 'expire_chat'));
    assert((await database.value('select job_delay_ms from read_gauges()')) > 0);
  });
}
