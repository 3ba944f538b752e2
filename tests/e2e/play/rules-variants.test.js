/** @file `barricade rules` with each `--mode` and `--format`. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { barricade } from '../support/program.js';

const MODES = ['classic', 'center', 'flag', 'fog', 'hammer', 'shifting'];
const TEAM_MODES = ['classic', 'center'];

/** One answer for each line. */
async function ask(command, mode, format, lines) {
  const words = ['rules', ...command.split(' '), '--mode', mode, `--format=${format}`];
  const { code, stdout, stderr } = await barricade(words, { input: `${lines.join('\n')}\n` });
  assert.equal(code, 0, stderr);
  return stdout.split('\n').slice(0, -1);
}

/** Seat 0 walks `path`, while the others go to and fro beside their starts. */
function walk(path, format) {
  const idlers = format === 'duel' ? ['d9 c9'] : ['a6 a5', 'd9 c9', 'i6 i5'];
  const round = (index) => idlers.map((squares) => squares.split(' ')[index % 2]);
  return path
    .split(' ')
    .flatMap((square, index) => [square, ...round(index)])
    .slice(0, -idlers.length)
    .join(' ');
}

const ACROSS = 'e2 e3 e4 e5 e6 e7 e8 e9';
const PATHS = { center: 'e2 e3 e4 e5', flag: `${ACROSS} e8 e7 e6 e5 e4 e3 e2 e1` };

describe('barricade rules, beyond the classic duel', () => {
  for (const mode of MODES) {
    for (const format of ['duel', 'four', ...(TEAM_MODES.includes(mode) ? ['teams'] : [])]) {
      it(`answers each question in ${mode}, ${format}`, async () => {
        const won = walk(PATHS[mode] ?? ACROSS, format);
        const almost = won.slice(0, won.lastIndexOf(' '));
        assert.deepEqual(await ask('result', mode, format, [almost, won, 'e2 e5']), [
          'playing',
          format === 'teams' ? 'win 0 2' : 'win 0',
          'illegal 1 unreachable',
        ]);

        // Seat 0 has a wall of its own, which leaves 124 places for another and 127 for itself.
        const walled = format === 'duel' ? 'c3h e8' : 'c3h b5 e8 h5';
        const count = 3 + 124 + ({ hammer: 1, shifting: 127 }[mode] ?? 0);
        const [legal, none] = await ask('legal', mode, format, [walled, won]);
        assert.deepEqual([legal.split(' ').length, none], [count, '']);
        assert.deepEqual(legal.split(' '), legal.split(' ').sort());
        assert.deepEqual(await ask('perft 1', mode, format, [walled, won]), [`${count}`, '0']);
      });
    }
  }

  it('counts the smashes among the replies', async () => {
    assert.deepEqual(await ask('perft 2', 'hammer', 'duel', ['']), [`${16677 + 128}`]);
  });

  it('judges fog by the true board', async () => {
    assert.deepEqual(await ask('result', 'fog', 'duel', ['a1h a1v']), ['illegal 1 wall_crosses']);
  });

  it('reads pasted smashes and shifts, and has a code for each refusal', async () => {
    const cases = {
      hammer: {
        '1. HE3 XHE3, 2. e3v xE3V': 'illegal 3 no_smashes_left',
        xe3h: 'illegal 0 no_such_wall',
        'e3h e8 e3h>c5v': 'illegal 2 wrong_mode',
      },
      shifting: {
        '1. he3 e8 2. HE3>VC5 e7 3. c5v>C5H': 'playing',
        'e3h e3h>c5v': 'illegal 1 not_your_wall',
        'e3h e8 e3h>e3h': 'illegal 2 same_place',
        'a1h e8 a1h>a2h e7 a2h>a3h e6 a3h>a4h e5 a4h>a5h': 'illegal 8 no_shifts_left',
        'e3h e8 e3h>': 'illegal 2 bad_move',
      },
    };
    for (const [mode, answers] of Object.entries(cases)) {
      const given = await ask('result', mode, 'duel', Object.keys(answers));
      assert.deepEqual(given, Object.values(answers));
    }
  });

  it('offers the skip alone to a seat that cannot move', async () => {
    const stuck =
      'a1v a6 d9 i6 g1h a7 c9 i7 g3h a8 b9 i8 g5h a7 b8 i9 g7h a6 b7 h9 d1 a5 b6 g9 c1 a6 b5 f9 ' +
      'c2 a5 c5 e9 c3 a6 c4 d9 b3 a5 c3 c9 a3 a4 e3h b9 a2 a3 b3 b8 a1 a2 a3 b7';
    assert.deepEqual(await ask('legal', 'classic', 'four', [stuck]), ['-']);
    assert.deepEqual(await ask('result', 'classic', 'four', [`${stuck} -`]), ['playing']);
  });

  it('exits with 2 for a mode that has no teams', async () => {
    for (const mode of MODES.filter((name) => !TEAM_MODES.includes(name))) {
      const words = ['rules', 'legal', '--mode', mode, '--format', 'teams'];
      const { code, stderr } = await barricade(words);
      assert.equal(code, 2);
      assert.match(stderr, new RegExp(`${mode} is not played in teams`));
    }
  });
});
