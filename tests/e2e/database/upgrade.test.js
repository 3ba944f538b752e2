/** @file The stored database of each release is brought up to date, and loses nothing by it. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, it } from 'node:test';

import { comeBack } from '../faults/helpers.js';
import { audit, save, sealed, succeed } from '../books/chain.js';
import { Cluster } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { Match, WIN_FOR_SEAT_0 } from '../support/match.js';
import { Node } from '../support/node.js';
import { Player } from '../support/player.js';
import { bodyOf } from '../support/rest.js';
import { differences } from './upgrade/compare.js';
import { Fixture } from './upgrade/fixture.js';
import { adopted, readReply } from './upgrade/replies.js';
import { assertSameText, schemaOf } from './upgrade/schema.js';
import { SETTINGS } from './upgrade/settings.js';

/** What a dump of the schema leaves out. */
const CONFIGURATION = [
  'select unnest(datacl)::text from pg_database where datname = current_database() order by 1',
  'select name, period from jobs order by name',
  'select shelf, size from puzzle_shelves order by shelf',
  'select name, checksum from schema_migrations order by name',
];

const fixtures = Fixture.all();
assert(fixtures.length > 0);

for (const fixture of fixtures) {
  describe(`a database that ${fixture.version} wrote, once migrated`, () => {
    const record = fixture.record();
    const replies = fixture.replies();
    const oldHead = JSON.parse(fs.readFileSync(fixture.headFile, 'utf8'));
    let cluster, database, node;

    const player = (name) => Object.assign(new Player(), record.players[name], { node });

    async function assertAuditPasses(head = fixture.headFile) {
      const run = await audit(database, { 'public-key': fixture.publicKeyFile, head });
      assert.equal(run.code, 0, run.stdout + run.stderr);
      assert.match(run.stdout, /^Saved head +in the chain$/m);
    }

    const verify = (receipt) =>
      succeed(
        ...['receipt', 'verify', save(JSON.stringify(receipt))],
        ...['--public-key', fixture.publicKeyFile],
      );

    before(async () => {
      cluster = await Cluster.create();
      database = await fixture.restore(cluster);
    });
    after(() => cluster.stop());

    it('passes the audit against the saved head', () => assertAuditPasses());

    describe('and served', () => {
      before(async () => {
        node = await new Node(database.url, SETTINGS).start();
        await adopted({ node }, record);
      });
      after(async () => {
        await node.stop();
        node.sockets.forEach(({ breach }) => assert.ifError(breach));
      });

      it('gives the same replies and reports, to the same tokens', async () => {
        const callers = new Set(replies.map(({ caller }) => caller));
        const everyone = [...Object.keys({ ...record.players, ...record.staff }), 'command'];
        assert.deepEqual(callers, new Set(everyone));
        const changes = [];
        for (const saved of replies) {
          // Waiting for the adoption was a read, which the log now has too.
          const target = saved.target.replace('/staff/log?', '/staff/log?kind=change&');
          const found = await readReply({ node, database }, record, { ...saved, target });
          changes.push(...differences(record, saved, found));
        }
        assert.equal(changes.length, 0, changes.join('\n'));
      });

      it('remembers the reply to an idempotency key', async () => {
        const { caller, target, body, key, reply } = record.repeat;
        const money = await player(caller).money();
        const again = await player(caller).post(target, body, { key });
        assert.deepEqual(differences(record, { caller, target, body: reply }, bodyOf(again)), []);
        assert.deepEqual(await player(caller).money(), money);
      });

      for (const live of record.live) {
        it(`resumes ${live.id} with the clocks that it had, and pays it out`, async () => {
          const { id, stake, settlement } = live;
          const match = new Match(id, live.seats.map(player));
          const moneyBefore = await match.money();
          const staying = match.seats.filter((_, seat) => !live.out.includes(seat));
          const { seats } = await match.read();
          for (const [seat, bankMs] of Object.entries(live.banks_ms)) {
            assert.equal(seats[seat].bank_ms, bankMs);
          }

          await comeBack(match, node, staying);
          // Play resumes once the mover is back, perhaps before the others are.
          const { socket } = match.seats[live.turn];
          const resumed = await socket.next('resumed');
          assert.deepEqual([resumed.turn, resumed.remaining_ms], [live.turn, live.remaining_ms]);
          for (let { ply, turn } = live; ply < live.moves.length; ply++) {
            match.send(live.moves[ply], { ply, socket: match.seats[turn].socket });
            ({ turn } = await socket.next('moved', { ply }));
          }

          assert.deepEqual((await socket.next('ended')).settlement, settlement);
          const paid = (to) => settlement.payouts.find(({ seat }) => seat === to)?.amount ?? 0;
          assert.deepEqual(
            moneyBefore.map(([, inPlay]) => inPlay),
            live.seats.map((_, seat) => (live.out.includes(seat) ? 0 : stake)),
          );
          assert.deepEqual(
            await match.money(),
            moneyBefore.map(([available], seat) => [available + paid(seat), 0]),
          );
          await sealed(database);
          await verify(await staying[0].read(`/v1/matches/${id}/receipt`));
        });
      }

      it('starts the lobby that was open', async () => {
        const players = [player(record.lobby.host), player(record.lobby.guest)];
        const { id } = await players[1].join({ id: record.lobby.id });
        for (const one of players) {
          await one.attach(id);
        }
        await Promise.all(players.map(({ socket }) => socket.next('ready_check')));
        const match = await Match.confirm(id, players);
        await match.play(...WIN_FOR_SEAT_0);
        assert.deepEqual((await match.ended()).settlement, record.lobby.settlement);
      });

      it("takes a dated posting on a new account, which the old periods' totals lack", async () => {
        const post = async (member, target, body) =>
          bodyOf(await node.request('POST', target, { token: record.staff[member].token, body }));
        const read = async (target) => readReply({ node }, record, { caller: 'finance', target });
        const periods = (await read('/v1/staff/reports/periods')).items;
        assert.deepEqual(new Set(periods.map(({ status }) => status)), new Set(['same']));
        const date = await database.value('select iso_day(max(through) + 1) from periods');
        const terms = { kind: 'transfer', debit: 'bank', credit: 'cash', amount: 7, date };
        const { id } = await post('finance', '/v1/staff/proposals', { ...terms, reason: 'Swept' });
        await post('approver', `/v1/staff/proposals/${id}/decision`, {
          approved: true,
          reason: 'Seen',
        });

        const { items } = await read(`/v1/staff/reports/trial-balance?as_of=${date}`);
        assert.deepEqual(items[1], { account: 'assets:bank', debit: 7, credit: 0 });
        assert.deepEqual((await read('/v1/staff/reports/periods')).items, periods);
      });

      it('extends the old chain, and passes the audit against both heads', async () => {
        await sealed(database);
        const key = ['--public-key', fixture.publicKeyFile];
        const head = await succeed('ledger', 'head', '--database-url', database.url, ...key);
        assert(JSON.parse(head).entry > oldHead.entry);
        await assertAuditPasses();
        await assertAuditPasses(save(head));
      });
    });

    it('has saved receipts that still verify', async () => {
      const receipts = replies.filter(({ target }) => /^\/v1\/matches\/.*receipt$/.test(target));
      assert.equal(receipts.length, record.ended.length);
      for (const { body } of receipts) {
        assert.match(await verify(body), /^The receipt is valid/m);
      }
    });

    it('has the schema, the privileges and the seed rows of a new one', async () => {
      const fresh = await Database.create(cluster);
      await fresh.migrate();
      const schema = await schemaOf(cluster, fresh);
      assert.match(schema, /^GRANT .* TO barricade_serve;$/m);
      await assertSameText(await schemaOf(cluster, database), schema);
      for (const query of CONFIGURATION) {
        const rows = await fresh.rows(query);
        assert(rows.length > 0, query);
        assert.deepEqual(await database.rows(query), rows);
      }
    });
  });
}
