/** @file The daily puzzle. */
import { deed, get } from '../../common/api.js';
import { fill, html } from '../../common/dom.js';
import { stepInWords } from '../../common/game-words.js';
import { counted } from '../../common/money.js';
import { aside, card, facts, later, link, notice } from '../../common/parts.js';
import { refresh } from '../../common/place.js';
import { localTime } from '../words.js';
import { illustration } from './rules.js';
import { challenge, puzzleHead, Solver } from './solver.js';

/** @import { Visit } from '../types.js' */
/** @import { Puzzle } from './solver.js' */

/**
 * @typedef {object} Daily
 * @property {Puzzle} puzzle
 * @property {Puzzle | null} yesterday
 * @property {string} ends_at
 * @property {boolean} solved
 * @property {number} mistakes
 * @property {number} streak
 * @property {number} best_streak
 * @property {string} [verdict]
 * @property {string} [reply]
 */

/** @param {Daily} daily */
function verdictNotice({ solved, verdict, reply, puzzle, ends_at }) {
  if (solved) {
    return notice(
      'good',
      'Solved!',
      `The next one comes ${localTime(ends_at)}. `,
      link('#/rush', 'Try Puzzle Rush'),
    );
  }
  if (verdict === 'right') {
    return notice(
      'good',
      'Right.',
      `${stepInWords({ kind: 'moved', move: reply }, 'They')}. ${challenge(puzzle)}`,
    );
  }
  return verdict === 'wrong'
    ? notice('warn', 'That does not win in time.', `Try again. ${challenge(puzzle)}`)
    : notice('plain', challenge(puzzle), 'Only one move does it.');
}

/** @param {Puzzle} puzzle */
const solution = ({ moves, start_ply }) =>
  card(
    { title: "Yesterday's solution" },
    later(() => illustration({ moves: moves.slice(0, start_ply) }, { preview: moves[start_ply] })),
    aside(moves.slice(start_ply).join(' ')),
  );

/** @param {AbortSignal} left */
async function load(left) {
  const news = html('div', { role: 'status' });
  const record = html('div');
  const solver = new Solver(
    (move) =>
      deed('/v1/puzzles/daily/moves')(move).then(show, (error) => {
        if (error.code?.startsWith('stale')) {
          refresh();
        }
        throw error;
      }),
    left,
  );

  /** @param {Daily} daily */
  function show(daily) {
    solver.show(daily.puzzle, !daily.solved);
    fill(news, verdictNotice(daily));
    fill(
      record,
      facts({
        Streak: counted(daily.streak, 'day'),
        'Best streak': counted(daily.best_streak, 'day'),
        'Mistakes today': `${daily.mistakes}`,
      }),
    );
  }

  /** @type {Daily} */
  const first = await get('/v1/puzzles/daily');
  show(first);
  return solver.layOut(news, [
    card({ title: 'Your record' }, record),
    first.yesterday && solution(first.yesterday),
  ]);
}

/** @param {Visit} visit */
export const daily = ({ left }) => [...puzzleHead('Daily puzzle'), later(() => load(left))];
