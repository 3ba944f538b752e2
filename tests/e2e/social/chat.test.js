/** @file Chat among players on two nodes, their reports, and what support decides. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk, DAY_MS, reasonsOf } from '../accounts/helpers.js';
import { rowId } from '../support/database.js';
import { Match } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const QUEUE = '/v1/staff/chat-reports';
const SOCKET_QUEUE_BYTES = 256 * 1024;

const texts = (lines) => lines.map(({ text }) => text);
const heard = (socket) => texts(socket.all('chat').map(({ line }) => line));
const hears = (socket, line) =>
  socket.next('chat').then((told) => assert.deepEqual(told.line, line));
const statuses = (replies) => replies.map(({ status }) => status).sort();

describe('chat', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let far, support, colleague, auditor;

  before(async () => {
    far = await sandbox.addNode();
    [support, colleague, auditor] = await Promise.all(
      ['support', 'support', 'auditor'].map((role) => addStaff(sandbox, role)),
    );
    colleague.node = far;
  });

  /** The same player or member, calling the other node. */
  const afar = (caller) => Object.assign(Object.create(caller), { node: far });

  const chatOf = (match) => {
    const path = `/v1/matches/${match.id}/chat`;
    return {
      match,
      path,
      seats: match.seats,
      say: (player, text) => postOk(player, path, { text }),
      seenBy: async (player) => texts((await player.read(path)).lines),
      report: (player, { id }, note) => postOk(player, `${path}/report`, { player_id: id, note }),
      /** Moves its lines back in time. */
      age: (interval) =>
        sandbox.database.run(`update chat_lines
                              set at = at - interval '${interval}',
                                  kept_until = kept_until - interval '${interval}'
                              where match_id = ${rowId(match.id)}`),
    };
  };
  const start = async (terms = { stake: 0 }) => chatOf(await sandbox.match(terms));

  /** A duel in which seat 0 has reported a line of seat 1. */
  async function reported(text = 'rude', note = undefined) {
    const chat = await start();
    const [reporter, accused] = chat.seats;
    await chat.say(accused, text);
    const { id } = await chat.report(reporter, accused, note);
    return { ...chat, id, reporter, accused };
  }

  const decide = (member, { id }, decision) =>
    member.post(`${QUEUE}/${id}/decision`, { reason: 'Judged', ...decision });
  const sweep = () => sandbox.database.runJobs();

  it('reaches the players on any node, and nobody else', async () => {
    const { match, path, seats, say, seenBy } = await start({ stake: 500 });
    const [ada, bob] = seats;
    const stranger = await sandbox.player();
    const [elsewhere, outside] = await Promise.all([afar(bob).connect(), stranger.connect()]);

    const line = await say(ada, 'Good luck');
    assert.deepEqual([line.seat, line.player_id, line.username], [0, ada.id, ada.username]);
    await Promise.all([ada.socket, bob.socket, elsewhere].map((socket) => hears(socket, line)));
    const answer = await say(afar(bob), 'You too');
    await hears(ada.socket, answer);
    assert.deepEqual(await afar(ada).read(path), {
      id: match.id,
      lines: [line, answer],
      muted: false,
      silenced_until: null,
      hindrance: null,
      closes_in_ms: null,
      lines_left: 49,
      characters_max: 200,
      blocked: [],
      reported: [],
    });

    problemOf(await stranger.get(path), 403, 'not_seated');
    for (const tail of ['', '/mute', '/report']) {
      const body = { text: 'Hello', player_id: ada.id };
      problemOf(await stranger.post(path + tail, body), 403, 'not_seated');
      problemOf(await ada.post(`/v1/matches/m_99999/chat${tail}`, body), 404, 'not_found');
    }
    await outside.roundTrip();
    assert.deepEqual(heard(outside), []);

    const once = () => ada.post(path, { text: 'Once' }, { key: 'k' });
    assert.deepEqual(bodyOf(await once()), bodyOf(await once()));
    await far.restart();
    assert.deepEqual(await seenBy(afar(bob)), ['Good luck', 'You too', 'Once']);
  });

  it('is open from the start until 15 minutes after the end, also to who is out', async () => {
    const host = await sandbox.player();
    const lobby = await host.host({ stake: 0 });
    problemOf(await host.post(`/v1/matches/${lobby.id}/chat`, { text: 'Hi' }), 409, 'chat_closed');

    const { match, path, seats, say } = await start({ stake: 0, format: 'four' });
    await match.retire(3);
    const line = await say(seats[3], 'I am out');
    await Promise.all(seats.map(({ socket }) => hears(socket, line)));
    await match.retire(2);
    await match.resign(1);
    const endEarlier = (interval) =>
      sandbox.database.run(`set session_replication_role = replica;
                            update match_events set at = at - interval '${interval}'
                            where match_id = ${rowId(match.id)} and kind = 'ended'`);
    await endEarlier('13 minutes');
    await say(seats[3], 'Well played');
    const { closes_in_ms } = await seats[0].read(path);
    assert(closes_in_ms > 0 && closes_in_ms <= 120_000, closes_in_ms);
    await endEarlier('2 minutes');
    problemOf(await seats[0].post(path, { text: 'Late' }), 409, 'chat_closed');
    const closed = await seats[0].read(path);
    assert.deepEqual(
      [closed.hindrance, closed.closes_in_ms, closed.lines.length],
      ['chat_closed', 0, 2],
    );
    await endEarlier('-15 minutes');
  });

  it('passes text unchanged or refuses it, and logs none', async () => {
    const { path, seats, say, seenBy } = await start();
    const good = [
      `<script>alert(1)</script> '); drop table chat_lines; -- \\u0000 %s %n "SECRET"`,
      ' שלום\u200f e\u0301 👩\u200d👩\u200d👧 \uffff ',
      '😀'.repeat(200),
      '{"refusal":"silenced"}',
    ];
    for (const text of good) {
      assert.equal((await say(seats[0], text)).text, text);
      assert.equal((await seats[1].socket.next('chat')).line.text, text);
    }
    const controls = [...'\n\t\x1b\x7f\x85\u2028\u202e\u2066'].map((each) => `SECRET${each}`);
    for (const text of [...controls, 'x'.repeat(201), '', '  ', 7, null]) {
      problemOf(await seats[0].post(path, { text }), 400, 'bad_field');
    }
    for (const text of ['SECRET\0', 'SECRET\ud800']) {
      problemOf(await seats[0].post(path, { text }), 400, 'bad_json');
    }
    assert.deepEqual(await seenBy(seats[1]), good);
    const logs = [sandbox.cluster.log, ...sandbox.nodes.map(({ child }) => child.stderr)];
    assert.doesNotMatch(logs.join(''), /SECRET/);
  });

  it('holds a player to the rate and the cap across nodes', async () => {
    const { match, path, seats, say, age } = await start();
    const [ada, bob] = seats;
    const longest = { text: '😀'.repeat(200) };
    /** All six are under way before any can write. */
    async function burst() {
      const lock = await sandbox.database.hold(`select lock_chat(${rowId(match.id)})`);
      const callers = [ada, ada, ada, afar(ada), afar(ada), afar(ada)];
      const replies = Promise.all(callers.map((caller) => caller.post(path, longest)));
      await sandbox.database.blocked('post_chat(', 2);
      await lock.release();
      return statuses(await replies);
    }
    assert.deepEqual(await burst(), [200, 200, 200, 200, 200, 429]);
    await say(bob, 'My rate is my own');

    await age('-1 hour');
    const retry = () => ada.post(path, longest, { key: 'k' });
    problemOf(await retry(), 429, 'rate_limited');
    await age('2 hours');
    bodyOf(await retry());

    await sandbox.database.run(`
      insert into chat_lines (match_id, player_id, seat, at, text, withheld_from, kept_until)
      select ${rowId(match.id)}, ${rowId(ada.id)}, 0, now() - interval '1 hour', 'x', '{}',
             'infinity'
      from generate_series(1, 42)`);
    assert.deepEqual(await burst(), [200, 200, 409, 409, 409, 409]);
    problemOf(await ada.post(path, longest), 409, 'chat_full');
    await say(bob, 'And so is my cap');

    const told = await bob.socket.next('chat');
    const [{ lines_per_match }] = await sandbox.database.rows('table chat_limits');
    const LONGER_IDS_AND_NAME = 100;
    const bytes = Buffer.byteLength(JSON.stringify(told)) + LONGER_IDS_AND_NAME;
    assert(4 * lines_per_match * bytes < SOCKET_QUEUE_BYTES);
  });

  it('needs no lock on a match, a player or a wallet', async () => {
    const { match, path, seats, say, report } = await start({ stake: 500 });
    const ids = seats.map(({ id }) => rowId(id));
    const locks = await sandbox.database.hold(`
      select from matches where id = ${rowId(match.id)} for update;
      select from players where id in (${ids}) for update;
      select from wallets where id in (${ids}) for update`);
    await say(seats[1], 'Still here');
    await postOk(seats[0], `${path}/mute`);
    const made = await report(seats[0], seats[1]);
    bodyOf(await decide(support, made, { action: 'silence', days: 1 }));
    await locks.release();
  });

  it('is muted for one player, unknown to the other, until they lift that', async () => {
    const { path, seats, say, seenBy } = await start();
    const [ada, bob] = seats;
    await hears(ada.socket, await say(bob, 'before'));
    const view = await bob.read(path);
    await postOk(afar(ada), `${path}/mute`);
    await postOk(ada, `${path}/mute`);
    assert.deepEqual(await bob.read(path), view);

    await say(bob, 'during');
    await hears(ada.socket, await say(ada, 'mine'));
    assert.deepEqual([(await ada.read(path)).muted, await seenBy(ada)], [true, ['mine']]);
    await postOk(ada, `${path}/unmute`);
    await hears(ada.socket, await say(bob, 'after'));
    assert.deepEqual(await seenBy(ada), ['before', 'during', 'mine', 'after']);
  });

  it('passes no line between a blocked pair, and does not show who is blocked', async () => {
    const { path, seats, say, seenBy, report } = await start({ stake: 0, format: 'four' });
    const [ada, bob, cy] = seats;
    await say(ada, 'a1');
    await say(bob, 'b1');
    const view = await bob.read(path);
    await postOk(ada, `/v1/players/${bob.id}/block`);
    assert.deepEqual(await bob.read(path), view);

    await say(ada, 'a2');
    await say(afar(bob), 'b2');
    await say(cy, 'c');
    const expected = [
      ['a1', 'b1', 'a2', 'c'],
      ['a1', 'b1', 'b2', 'c'],
      ['a1', 'b1', 'a2', 'b2', 'c'],
    ];
    for (const [seat, lines] of expected.entries()) {
      const { socket } = seats[seat];
      await until('the last line', () => heard(socket).includes('c'));
      assert.deepEqual(heard(socket), lines);
    }
    assert.deepEqual(await seenBy(ada), ['a1', 'a2', 'c']);
    assert.deepEqual(await seenBy(bob), expected[1]);
    assert.deepEqual((await ada.read(path)).blocked, [bob.id]);

    const { lines } = await support.read(`${QUEUE}/${(await report(ada, bob)).id}`);
    assert.deepEqual(
      lines.map((line) => line.withheld_from),
      [[], [], [bob.id], [ada.id], []],
    );
    await postOk(ada, `/v1/players/${bob.id}/unblock`);
    assert.deepEqual(await seenBy(ada), expected[0]);
  });

  it('makes one report of repeats, and another only for a new line after a decision', async () => {
    const { path, seats, say, report } = await start();
    const [ada, bob] = seats;
    const refused = async (body, status, code) =>
      problemOf(await ada.post(`${path}/report`, body), status, code);
    await refused({ player_id: bob.id }, 409, 'nothing_to_report');
    await say(bob, 'rude');
    await refused({ player_id: ada.id }, 409, 'own_account');
    await refused({ player_id: 'p_99999' }, 409, 'nothing_to_report');
    await refused({}, 400, 'bad_field');
    await refused({ player_id: bob.id, note: 'x'.repeat(501) }, 400, 'bad_field');

    const made = await Promise.all([ada, afar(ada), ada].map((one) => report(one, bob, 'Look')));
    made.push(await report(ada, bob, ''));
    assert.equal(new Set(made.map(({ id }) => id)).size, 1);
    assert.deepEqual(
      [(await ada.read(path)).reported, (await bob.read(path)).reported],
      [[bob.id], []],
    );
    assert.equal(bodyOf(await decide(support, made[0], { action: 'dismiss' })).note, 'Look');
    assert.deepEqual(await report(ada, bob), made[0]);

    await say(bob, 'ruder');
    const second = await auditor.read(`${QUEUE}/${(await report(ada, bob)).id}`);
    assert.deepEqual([texts(second.lines), second.last_text], [['rude', 'ruder'], 'ruder']);
    assert.deepEqual(
      second.conduct.reports.map(({ id, decision }) => [id, decision.action]),
      [[made[0].id, 'dismiss']],
    );
  });

  it('queues open reports oldest first, and lets one of two deciders win', async () => {
    const [first, second] = [await reported(), await reported()];
    const queued = async () => (await auditor.pages(QUEUE, 1)).flat().map(({ id }) => id);
    assert.deepEqual((await queued()).slice(-2), [first.id, second.id]);

    const bad = [
      { action: 'ban' },
      { action: 'silence' },
      { action: 'silence', days: 366 },
      { action: 'suspend', days: 3 },
      { action: 'dismiss', reason: ' ' },
    ];
    for (const decision of bad) {
      problemOf(await decide(support, first, decision), 400, 'bad_field');
    }
    problemOf(
      await decide(support, { id: 'c_9999' }, { action: 'dismiss' }),
      404,
      'unknown_report',
    );

    const lock = await sandbox.database.hold('select from chat_reports for update');
    const racing = Promise.all([
      decide(support, first, { action: 'dismiss' }),
      decide(colleague, first, { action: 'silence', days: 1 }),
    ]);
    await sandbox.database.blocked('staff_decide_chat_report', 2);
    await lock.release();
    const [won, lost] = (await racing).sort((a, b) => a.status - b.status);
    problemOf(lost, 409, 'already_decided');
    const { action, by } = bodyOf(won).decision;
    const log = (await auditor.read('/v1/staff/log')).items.filter(
      (each) => each.subject === first.id,
    );
    assert.deepEqual(
      log.map((each) => [each.action, each.actor, each.reason]),
      [[`chat_report.${action}`, by, 'Judged']],
    );
    assert.equal(
      (await first.accused.read(first.path)).hindrance,
      action === 'silence' ? 'silenced' : null,
    );
    assert(!(await queued()).includes(first.id));
    assert.equal((await auditor.read(`${QUEUE}?status=decided`)).items[0].id, first.id);
  });

  it("silences all of a person's accounts, until that ends or is lifted", async () => {
    const chat = await reported();
    const { accused, reporter, path } = chat;
    const { decision } = bodyOf(await decide(support, chat, { action: 'silence', days: 7 }));
    const until = new Date(Date.parse(decision.at) + 7 * DAY_MS).toISOString();
    const problem = problemOf(await afar(accused).post(path, { text: 'Hm' }), 403, 'silenced');
    assert.deepEqual([problem.silenced_until, problem.detail.includes(until)], [until, true]);
    assert.equal((await accused.read(path)).silenced_until, until);
    await chat.match.resign(0);

    const other = await start();
    const [twin, opponent] = other.seats;
    await other.say(twin, 'rude too');
    await sandbox.database.run(
      `update players set person = 'one' where id in (${rowId(accused.id)}, ${rowId(twin.id)})`,
    );
    problemOf(await twin.post(other.path, { text: 'Hm' }), 403, 'silenced');
    bodyOf(
      await decide(support, await other.report(opponent, twin), { action: 'silence', days: 1 }),
    );
    assert.equal((await twin.read(other.path)).silenced_until, until);

    const lift = () => support.post(`/v1/staff/players/${twin.id}/unsilence`, { reason: 'Appeal' });
    const { sanctions } = bodyOf(await lift());
    assert.deepEqual(
      sanctions.map(({ action }) => action),
      ['unsilence', 'silence', 'silence'],
    );
    problemOf(await lift(), 409, 'not_silenced');

    await chat.say(accused, 'rude again');
    bodyOf(
      await decide(support, await chat.report(reporter, accused), { action: 'silence', days: 1 }),
    );
    await sandbox.database.run(
      `update silences set until = now() where player_id = ${rowId(accused.id)}`,
    );
    await chat.say(accused, 'Sorry');
  });

  it('suspends, which stops new games and chat', async () => {
    const chat = await reported();
    await chat.match.resign(0);
    bodyOf(await decide(support, chat, { action: 'suspend' }));
    assert.deepEqual(await reasonsOf(chat.accused), ['suspended']);
    problemOf(await chat.accused.post(chat.path, { text: 'Hm' }), 403, 'suspended');
    const { sanctions } = await auditor.read(`/v1/staff/players/${chat.accused.id}/conduct`);
    assert.deepEqual(
      sanctions.map(({ action, by }) => [action, by]),
      [['suspend', support.name]],
    );
  });

  it('expires after 30 days, unless an open or upheld report needs it', async () => {
    const [plain, dismissed, upheld] = [await start(), await reported(), await reported()];
    const chats = [plain, dismissed, upheld];
    await plain.say(plain.seats[0], 'Hello');
    const stored = ({ match }) =>
      sandbox.database.value(`select count(*) from chat_lines where match_id = ${rowId(match.id)}`);
    async function storedAfter(interval) {
      await Promise.all(chats.map(({ age }) => age(interval)));
      await sweep();
      return Promise.all(chats.map(stored));
    }
    assert.deepEqual(await storedAfter('29 days'), [1, 1, 1]);
    assert.deepEqual(await storedAfter('1 day'), [0, 1, 1]);
    assert.deepEqual(await upheld.seenBy(upheld.accused), []);
    const overdue = 'select count(*) from chat_lines where kept_until < now()';
    assert.equal(await sandbox.database.value(overdue), 0);

    bodyOf(await decide(support, dismissed, { action: 'dismiss' }));
    bodyOf(await decide(support, upheld, { action: 'silence', days: 365 }));
    assert.deepEqual(await storedAfter('30 days'), [0, 0, 1]);
    assert.equal((await support.read(`${QUEUE}/${dismissed.id}`)).last_text, null);
    assert.deepEqual(texts((await support.read(`${QUEUE}/${upheld.id}`)).lines), ['rude']);

    await sandbox.database.run(`update chat_reports set decided_at = now() - interval '731 days'
                                where id = ${rowId(upheld.id)}`);
    await sweep();
    problemOf(await support.get(`${QUEUE}/${upheld.id}`), 404, 'unknown_report');
    assert.deepEqual(await storedAfter('30 days'), [0, 0, 0]);
  });

  it('goes with an erased account', async () => {
    const [leaver, stayer] = await sandbox.players(2);
    const { match, path, say, report, seenBy } = chatOf(
      await Match.start([leaver, stayer], { stake: 0 }),
    );
    bodyOf(await leaver.post(path, { text: 'TRACE of a line' }, { key: 'k' }));
    await say(stayer, 'Mine stays');
    const by = await report(leaver, stayer, 'TRACE of a note');
    const against = await report(stayer, leaver, 'TRACE about them');
    await match.resign(0);
    await postOk(leaver, '/v1/me/close');
    await sandbox.database.run(`select erase_accounts('0 days', 10)`);

    assert.doesNotMatch(JSON.stringify(await sandbox.database.snapshot()), /TRACE/);
    assert.deepEqual(await seenBy(stayer), ['Mine stays']);
    assert.equal((await support.read(`${QUEUE}/${by.id}`)).reporter.username, '[closed]');
    problemOf(await support.get(`${QUEUE}/${against.id}`), 404, 'unknown_report');
  });
});
