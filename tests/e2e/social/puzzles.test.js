/** @file The daily puzzle and Puzzle Rush on two nodes, and the supply of a fresh database. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { before, describe, it } from 'node:test';

import {
  answersTo,
  DAILIES,
  lineOf,
  moveIn,
  rightMove,
  insertPuzzles,
  KNOWN_PUZZLES,
  wrongMove,
} from './known-puzzles.js';
import { rowId } from '../support/database.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const DAILY = '/v1/puzzles/daily';
const RUSH = '/v1/puzzles/rush';

const send = (player, game, move, options) => player.post(`${game}/moves`, move, options);
const play = async (...args) => bodyOf(await send(...args));
const start = async (player) => bodyOf(await player.post(RUSH), 201);
const statuses = (replies) => replies.map(({ status }) => status).sort();

/** Plays the current puzzle to its end, and gives the last reply. */
async function solve(player, game, known) {
  let state = await player.read(game);
  do {
    state = await play(player, game, rightMove(state.puzzle, known));
  } while (state.verdict === 'right');
  assert.equal(state.verdict, 'solved');
  return state;
}

describe('puzzles', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  let other;

  /** The same player, through the second node. */
  const elsewhere = (player) => Object.assign(Object.create(player), { node: other });

  const setDay = (day) =>
    sandbox.database.run(`create or replace function puzzle_day(at timestamptz default now())
                          returns date language sql stable return date '${day}'`);

  /** Makes two requests decide on the same snapshot, before either may commit. */
  async function race(table, statement, requests) {
    const lock = await sandbox.database.hold(`lock ${table} in exclusive mode`);
    const replies = Promise.all(requests.map((request) => request()));
    await sandbox.database.blocked(statement, requests.length);
    await lock.release();
    return replies;
  }

  before(async () => {
    await insertPuzzles(sandbox.database);
    other = await sandbox.addNode();
  });

  it('turns the day at midnight in UTC, whatever the time zone', async () => {
    const days = await sandbox.database.run(`set timezone = 'Pacific/Auckland';
      select puzzle_day('2030-03-01 23:59:59.999Z'), puzzle_day('2030-03-02 00:00:00Z')`);
    assert.equal(days, '2030-03-01|2030-03-02');
  });

  it('gives everyone the same daily puzzle, and no answer', async () => {
    await setDay('2030-03-01');
    const [ada, bob] = await sandbox.players(2);
    const [first, second] = await race('daily_puzzles', 'open_daily', [
      () => ada.read(DAILY),
      () => elsewhere(bob).read(DAILY),
    ]);
    assert.deepEqual(first, second);
    const { puzzle, ...rest } = first;
    assert.deepEqual(rest, {
      day: '2030-03-01',
      ends_at: '2030-03-02T00:00:00.000Z',
      solved: false,
      mistakes: 0,
      streak: 0,
      best_streak: 0,
      yesterday: null,
    });
    const { position, ...shown } = puzzle;
    const moves = DAILIES[0].line.split(' ');
    assert.deepEqual(shown, {
      id: '2030-03-01',
      grade: 3,
      seat: moves.length % 2,
      win_in: DAILIES[0].win_in,
      moves_left: DAILIES[0].win_in,
      start_ply: moves.length,
      moves,
    });
    const legal = await barricade(['rules', 'legal'], { input: `${DAILIES[0].line}\n` });
    assert.equal(position.legal_moves.join(' '), legal.stdout.trim());
  });

  it('refuses an illegal or stale move, and counts no mistake', async () => {
    const player = await sandbox.player();
    await start(player);
    for (const game of [DAILY, RUSH]) {
      const { puzzle } = await player.read(game);
      const right = rightMove(puzzle);
      await sandbox.assertUnchangedBy(async () => {
        const refused = async (change, status, code) =>
          problemOf(await send(player, game, { ...right, ...change }), status, code);
        await refused({ move: puzzle.position.pawns[0] }, 409, 'unreachable');
        await refused({ move: 'xe3h' }, 409, 'wrong_mode');
        await refused({ move: 'z9' }, 400, 'bad_move');
        await refused({ move: 5 }, 400, 'bad_field');
        await refused({ ply: right.ply + 2 }, 409, 'stale_ply');
        await refused({ id: 'another' }, 409, 'stale_puzzle');
      });
    }
  });

  it('lets a daily mistake be tried again, and counts a key once', async () => {
    const player = await sandbox.player();
    const { puzzle } = await player.read(DAILY);
    const once = (who) => () => play(who, DAILY, wrongMove(puzzle), { key: 'slip' });
    const [wrong, repeat] = await race('daily_attempts', 'commit_daily', [
      once(player),
      once(elsewhere(player)),
    ]);
    assert.deepEqual(repeat, wrong);
    assert.deepEqual([wrong.verdict, wrong.reply, wrong.puzzle], ['wrong', null, puzzle]);

    const [{ move, reply }] = answersTo(puzzle);
    const right = await play(player, DAILY, moveIn(puzzle, move.toUpperCase()));
    assert.deepEqual([right.verdict, right.reply, right.mistakes], ['right', reply, 1]);
    assert.deepEqual(right.puzzle.moves, [...puzzle.moves, move, reply]);
    assert.equal(right.puzzle.moves_left, puzzle.win_in - 1);
  });

  it('keeps a streak over midnight, once a day, until a day is missed', async () => {
    const player = await sandbox.player();
    const streaks = ({ streak, best_streak }) => [streak, best_streak];
    const solved = await solve(player, DAILY);
    assert.deepEqual([solved.solved, ...streaks(solved)], [true, 1, 1]);
    const result = await barricade(['rules', 'result'], { input: solved.puzzle.moves.join(' ') });
    assert.equal(result.stdout, `win ${solved.puzzle.seat}\n`);
    const last = moveIn(solved.puzzle, solved.puzzle.moves.at(-1));
    problemOf(await send(player, DAILY, { ...last, ply: last.ply - 1 }), 409, 'already_solved');

    await setDay('2030-03-02');
    problemOf(await send(player, DAILY, last), 409, 'stale_puzzle');
    const next = await player.read(DAILY);
    assert.deepEqual([next.solved, ...streaks(next)], [false, 1, 1]);
    assert.equal(lineOf(next.puzzle), DAILIES[1].line);
    assert.deepEqual(next.yesterday, solved.puzzle);
    await play(player, DAILY, wrongMove(next.puzzle));
    assert.deepEqual(streaks(await solve(elsewhere(player), DAILY)), [2, 2]);

    await setDay('2030-03-04');
    const late = await player.read(DAILY);
    assert.deepEqual([late.mistakes, late.yesterday, ...streaks(late)], [0, null, 0, 2]);
    assert.deepEqual(streaks(await solve(player, DAILY)), [1, 2]);
  });

  it('makes a Rush harder as it goes, never repeats, and takes any move in time', async () => {
    const player = await sandbox.player();
    let run = await start(player);
    assert.deepEqual([run.status, run.remaining_ms, run.mistakes_left], ['playing', 180_000, 3]);
    const dealt = [];
    let choices = 0;
    while (run.score < 16) {
      if (run.verdict !== 'right') {
        dealt.push(run.puzzle);
      }
      const answers = answersTo(run.puzzle);
      choices += answers.length > 1;
      const through = run.score % 2 ? player : elsewhere(player);
      run = await play(through, RUSH, moveIn(run.puzzle, answers.at(-1).move));
      assert.equal(run.mistakes, 0);
    }
    assert(choices > 0);
    assert.equal(dealt.map(({ grade }) => grade).join(''), '1112223334445555');
    assert.equal(new Set(dealt.map(lineOf)).size, dealt.length);
    assert(DAILIES.every(({ line }) => !dealt.map(lineOf).includes(line)));
    const ended = bodyOf(await player.post(`${RUSH}/resign`));
    assert.deepEqual([ended.reason, ended.score, ended.best], ['resigned', 16, 16]);
  });

  it('ends a Rush at the third mistake', async () => {
    const player = await sandbox.player();
    problemOf(await player.get(RUSH), 404, 'no_run');
    let run = await start(player);
    let move;
    for (const left of [2, 1, 0]) {
      const failed = lineOf(run.puzzle);
      move = wrongMove(run.puzzle);
      run = await play(player, RUSH, move);
      assert.deepEqual([run.verdict, run.mistakes_left, run.score], ['wrong', left, 0]);
      assert.notEqual(run.puzzle && lineOf(run.puzzle), failed);
    }
    assert.deepEqual([run.status, run.reason, run.puzzle], ['ended', 'mistakes', null]);
    problemOf(await send(player, RUSH, move), 409, 'run_over');
    problemOf(await player.post(`${RUSH}/resign`), 409, 'run_over');
  });

  it('judges no move, right or wrong, while no puzzle could follow', async () => {
    const player = await sandbox.player();
    const { puzzle } = await start(player);
    await sandbox.database.run(`update rush_runs set dealt = array(select id from puzzles)
                                where player_id = ${rowId(player.id)}`);
    problemOf(await send(player, RUSH, rightMove(puzzle)), 503, 'busy');
    problemOf(await send(player, RUSH, wrongMove(puzzle)), 503, 'busy');
    const run = await player.read(RUSH);
    assert.deepEqual([run.mistakes, run.puzzle], [0, puzzle]);
  });

  it('ends a Rush at its hundredth puzzle', async () => {
    const player = await sandbox.player();
    await start(player);
    await sandbox.database.run(
      `update rush_runs set score = 99 where player_id = ${rowId(player.id)}`,
    );
    const run = await solve(player, RUSH);
    assert.deepEqual([run.reason, run.score], ['cleared', 100]);
    await player.post('/v1/me/close');
  });

  it('keeps a Rush through a crash, and ends it by the clock of the database', async () => {
    const player = await sandbox.player();
    await start(player);
    const { puzzle } = await solve(player, RUSH);
    const moved = await play(player, RUSH, rightMove(puzzle));
    await sandbox.node.kill();
    await sandbox.node.start();
    const run = await player.read(RUSH);
    assert.deepEqual([run.score, run.puzzle], [1, moved.puzzle]);
    assert(run.remaining_ms < moved.remaining_ms);

    await sandbox.database.run(`update rush_runs set ends_at = ends_at - interval '3 minutes'
                                where player_id = ${rowId(player.id)}`);
    problemOf(await send(player, RUSH, rightMove(run.puzzle)), 409, 'run_over');
    const ended = await player.read(RUSH);
    assert.deepEqual([ended.reason, ended.remaining_ms, ended.best], ['time', 0, 1]);
    const again = await start(player);
    assert.deepEqual([again.score, again.best, again.puzzle.grade], [0, 1, 1]);
  });

  it('lets one of two racing starts or moves through', async () => {
    const player = await sandbox.player();
    const both = [player, elsewhere(player)];
    const starts = await race(
      'rush_runs',
      'start_rush',
      both.map((one) => () => one.post(RUSH)),
    );
    assert.deepEqual(statuses(starts), [201, 409]);
    problemOf(await player.post(RUSH), 409, 'run_under_way');

    const { puzzle } = await player.read(RUSH);
    const moves = await race(
      'rush_runs',
      'commit_rush',
      both.map((one) => () => send(one, RUSH, wrongMove(puzzle))),
    );
    assert.deepEqual(statuses(moves), [200, 409]);
    assert.equal((await player.read(RUSH)).mistakes, 1);
  });

  it('repeats the reply to a Rush request under its key', async () => {
    const player = await sandbox.player();
    const started = await player.post(RUSH, undefined, { key: 'go' });
    const repeat = await elsewhere(player).post(RUSH, undefined, { key: 'go' });
    assert.deepEqual([repeat.status, repeat.text], [201, started.text]);
    const move = wrongMove(started.body.puzzle);
    const wrong = await play(player, RUSH, move, { key: 'slip' });
    assert.deepEqual(await play(player, RUSH, move, { key: 'slip' }), wrong);
    assert.equal((await player.read(RUSH)).mistakes, 1);
  });

  it('keeps the ten best runs and a board, until the account is erased', async () => {
    const player = await sandbox.player();
    const id = rowId(player.id);
    await sandbox.database.run(`insert into rush_runs (player_id, number, ends_at, score)
      select ${id}, n, now(), 1 from generate_series(1, 12) n`);
    await start(player);
    await solve(player, RUSH);
    await solve(player, RUSH);
    await solve(player, DAILY);
    const { own, board } = await player.read(`${RUSH}/scores`);
    assert.equal(own.map(({ score }) => score).join(''), '2111111111');
    assert.deepEqual(
      board.map(({ score }) => score),
      [16, 2, 1],
    );
    assert.deepEqual([board[1].player_id, board[1].username], [player.id, player.username]);

    const rows = () =>
      Promise.all(
        ['daily_attempts', 'rush_runs', 'rush_bests'].map((table) =>
          sandbox.database.value(`select count(*) from ${table} where player_id = ${id}`),
        ),
      );
    assert.deepEqual(await rows(), [1, 11, 1]);
    bodyOf(await player.post('/v1/me/close'));
    await sandbox.database.run(`select erase_accounts('0 days', 100)`);
    assert.deepEqual(await rows(), [0, 0, 0]);
  });
});

describe('the supply of puzzles', () => {
  const SCHED_IDLE = '5';
  /** The makers run only on an idle core, of which a test machine has little. */
  const PATIENCE_MS = 300_000;

  /** The scheduling policy of each thread that makes puzzles. */
  function makers({ child }) {
    const tasks = `/proc/${child.process.pid}/task`;
    return fs.readdirSync(tasks).flatMap((task) => {
      try {
        const fields = fs.readFileSync(`${tasks}/${task}/stat`, 'utf8').split(' ');
        return fields[1] === '(puzzles)' ? [fields[40]] : [];
      } catch {
        return [];
      }
    });
  }

  const whenServed = (request) =>
    until(
      'a puzzle',
      async () => {
        const reply = await request();
        return reply.status !== 503 && reply;
      },
      PATIENCE_MS,
    );

  it('starts when first asked, at idle priority, replaces worn puzzles, and rests', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const { database, node } = sandbox;
    await database.run('update puzzle_shelves set size = (shelf <= 1)::integer');
    const player = await sandbox.player();
    const shelves = () => database.rows('select shelf, puzzle from puzzles order by shelf');
    const rested = () =>
      until(
        'full shelves',
        async () =>
          (await database.value('select sum(puzzles_lacking(shelf)) from puzzle_shelves')) === 0 &&
          makers(node).length === 0,
        PATIENCE_MS,
      );
    assert.deepEqual([await shelves(), makers(node)], [[], []]);

    const [daily] = await Promise.all([
      whenServed(() => player.get(DAILY)),
      until('an idle thread', () => makers(node).includes(SCHED_IDLE)),
    ]);
    const today = await database.value('select puzzle from daily_puzzles');
    assert(bodyOf(daily).puzzle.grade >= 3);
    assert(KNOWN_PUZZLES.every(({ line }) => line !== today.line));
    assert.equal((await solve(player, DAILY, [today])).streak, 1);

    await database.run('update puzzles set deals_left = 0 where shelf = 1');
    const run = bodyOf(await whenServed(() => player.post(RUSH)), 201);
    await database.run('update puzzles set deals_left = 0 where shelf = 1');
    bodyOf(await player.post(`${RUSH}/resign`));
    await start(player);
    await rested();
    const [tomorrow, easy, ...more] = await shelves();
    assert.deepEqual([tomorrow.shelf, easy.shelf, more], [0, 1, []]);
    assert.notEqual(easy.puzzle.line, lineOf(run.puzzle));
  });

  it('is printed by seed', async () => {
    const { seed } = KNOWN_PUZZLES[0];
    const { stdout } = await barricade(['puzzles', '--seed', `${seed}`, '--count', '1']);
    assert.deepEqual(JSON.parse(stdout), KNOWN_PUZZLES[0]);
    assert.equal((await barricade(['puzzles', '--grade', '6'])).code, 2);
    assert.equal((await barricade(['puzzles', 'many'])).code, 2);
  });
});
