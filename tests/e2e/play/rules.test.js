/** @file `barricade rules`, against the known answers in tests/vectors. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, it } from 'node:test';

import { DRAW_BY_REPETITION, WIN_FOR_SEAT_0 } from '../support/match.js';
import { barricade, launch } from '../support/program.js';

function vectors(name) {
  const text = fs.readFileSync(new URL(`../../vectors/${name}.jsonl`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** One answer for each line. */
async function ask(command, lines) {
  const input = lines.map((line) => `${line}\n`).join('');
  const { code, stdout, stderr } = await barricade(['rules', ...command.split(' ')], { input });
  assert.equal(code, 0, stderr);
  return stdout.split('\n').slice(0, -1);
}

const column = (rows, name) => rows.map((row) => String(row[name]));
const words = (text) => text.match(/\S+/g) ?? [];
const [WIN, DRAW] = [WIN_FOR_SEAT_0.join(' '), DRAW_BY_REPETITION.join(' ')];

describe('barricade rules', () => {
  it('agrees on the legal moves and perft 2 of every position', async () => {
    const positions = vectors('positions');
    const games = column(positions, 'moves');
    assert.deepEqual(await ask('legal', games), column(positions, 'legal'));
    assert.deepEqual(await ask('perft 2', games), column(positions, 'perft2'));
  });

  it('agrees on the winner of every game', async () => {
    const games = vectors('games');
    const results = games.map(({ winner }) => `win ${winner}`);
    assert.deepEqual(await ask('result', column(games, 'moves')), results);
  });

  it('avoids every pitfall', async () => {
    const pitfalls = vectors('pitfalls');
    const answers = await ask('legal', column(pitfalls, 'moves'));
    pitfalls.forEach(({ allow, refuse }, line) => {
      const isLegal = (move) => words(answers[line]).includes(move);
      assert.deepEqual(words(`${allow} ${refuse}`).filter(isLegal), words(allow));
    });
  });

  it('counts the sequences from the start', async () => {
    for (const [depth, count] of ['1', '131', '16677', '2062264'].entries()) {
      assert.deepEqual(await ask(`perft ${depth}`, ['']), [count]);
    }
  });

  it('knows a finished game, which has no legal moves', async () => {
    assert.deepEqual(await ask('result', ['', WIN, DRAW]), ['playing', 'win 0', 'draw']);
    assert.deepEqual(await ask('legal', [WIN, DRAW]), ['', '']);
  });

  it('answers a bad line with its ply and code, and goes on', async () => {
    const lines = ['e5', 'e2 what', 'e3h f3h', 'e3h e3v', 'd1v e1v e2h', `${WIN} d2`];
    const answers = [
      'illegal 0 unreachable',
      'illegal 1 bad_move',
      'illegal 1 wall_overlaps',
      'illegal 1 wall_crosses',
      'illegal 2 wall_seals',
      'illegal 15 not_playing',
    ];
    for (const command of [
      'legal',
      'perft 1',
      'best --ms 5',
      'result --mode classic --format duel',
    ]) {
      assert.deepEqual(await ask(command, lines), answers);
    }
  });

  it('flushes each answer before the next line comes', async () => {
    for (const command of ['legal', 'perft 1', 'result', 'best --ms 5']) {
      const child = launch(['rules', ...command.split(' ')]);
      child.process.stdin.write('e2\n');
      await child.printed(/^.+\n$/);
      child.process.stdin.write('e5\n');
      await child.printed(/\nillegal 0 unreachable\n$/);
      child.process.stdin.end();
      assert.equal((await child.ended()).code, 0);
    }
  });

  it('finds the best move, and none in a finished game', async () => {
    const nearlyWon = WIN_FOR_SEAT_0.slice(0, -1).join(' ');
    for (const command of ['best --ms 5', 'best --level=1', 'best --ms=5 --mode fog']) {
      assert.deepEqual(await ask(command, [nearlyWon, WIN, DRAW]), ['e9', '', '']);
    }
    const central = await ask('best --ms 5 --mode center --format four', [
      'e2 a6 d9 i6 e3 a7 c9 i7 e4 a8 b9 i8',
    ]);
    assert.deepEqual(central, ['e5']);
  });

  it('exits with 2 for wrong usage', async () => {
    const best = ['best --ms 0', 'best --ms', 'best --ms 1s', 'best --level 6', 'legal --ms 5'];
    for (const command of [
      '',
      'guess',
      'perft',
      'perft -1',
      'perft x',
      'legal --mode chess',
      ...best,
    ]) {
      const { code, stdout, stderr } = await barricade(['rules', ...words(command)]);
      assert.deepEqual([code, stdout, stderr !== ''], [2, '', true], command);
    }
  });
});
