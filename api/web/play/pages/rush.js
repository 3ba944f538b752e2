/** @file Puzzle Rush. */
import { deed, get, messageOf } from '../../common/api.js';
import { fill, html } from '../../common/dom.js';
import { announce } from '../../common/form.js';
import { counted } from '../../common/money.js';
import { aside, card, empty, facts, later, notice, row } from '../../common/parts.js';
import { countdown, deadlineIn } from '../clock.js';
import { playerLink, task } from '../widgets.js';
import { localTime } from '../words.js';
import { challenge, puzzleHead, Solver } from './solver.js';

/** @import { Visit } from '../types.js' */
/** @import { Puzzle } from './solver.js' */

/**
 * @typedef {object} Run
 * @property {string} status
 * @property {string} reason
 * @property {number} remaining_ms
 * @property {number} score
 * @property {number} best
 * @property {number} mistakes_left
 * @property {Puzzle} puzzle
 * @property {string} [verdict]
 */

const PATH = '/v1/puzzles/rush';
/** Says that there is a run to ask about, after a reload. */
const KEY = 'barricade.rush';
const LOW_MS = 20_000;
const SHOWN = 10;
const RULES =
  'Solve as many as you can in three minutes. They get harder, and the third mistake ends the run.';

/** @type {Record<string, string>} */
const ENDINGS = {
  time: 'Time is up',
  mistakes: 'That was your last mistake',
  resigned: 'You stopped',
  cleared: 'You solved them all',
};

/** @type {Record<string, [import('../../common/parts.js').Tone, string]>} */
const VERDICTS = {
  right: ['good', 'Right.'],
  solved: ['good', 'Solved! Next one.'],
  wrong: ['warn', 'Wrong. Next one.'],
};

async function scores() {
  const { own, board } = await get(`${PATH}/scores`);
  /** @type {(items: any[], label: (one: any) => Node) => HTMLElement} */
  const list = (items, label) =>
    items.length === 0
      ? empty('No runs yet.')
      : html(
          'ol',
          { class: 'brief' },
          items
            .slice(0, SHOWN)
            .map((one) => html('li', {}, label(one), html('b', {}, `${one.score}`))),
        );
  return html(
    'div',
    { class: 'columns' },
    card(
      { title: 'Your best runs' },
      list(own, ({ started_at }) => aside(localTime(started_at))),
    ),
    card({ title: 'Best of all' }, list(board, playerLink)),
  );
}

const start = () =>
  deed(PATH)().catch((error) =>
    error.code === 'run_under_way' ? get(PATH) : Promise.reject(error),
  );

/** @param {AbortSignal} left */
async function load(left) {
  const holder = html('div', { class: 'stack' });
  const news = html('div', { class: 'stack' });
  const solver = new Solver(
    (move) =>
      deed(`${PATH}/moves`)(move).then(show, (error) =>
        error.status === 409 && /^(run|stale)/.test(error.code) ? reread() : Promise.reject(error),
      ),
    left,
  );
  const stop = row(task('Stop', () => deed(`${PATH}/resign`)().then(show)));
  const table = solver.layOut([news, stop], card({ title: 'Puzzle Rush' }, aside(RULES)));
  const reread = () => get(PATH).then(show);
  let timer = 0;
  left.addEventListener('abort', () => clearTimeout(timer));

  /** @param {Run} [run] */
  function lobby(run) {
    const intro = card(
      {
        title: run
          ? `${ENDINGS[run.reason]}: ${counted(run.score, 'puzzle')} solved`
          : 'Puzzle Rush',
      },
      html('p', {}, RULES),
      row(task(run ? 'Run again' : 'Start', () => start().then(show), 'primary')),
    );
    fill(holder, html('div', { class: 'stack narrow' }, intro, later(scores)));
  }

  /** @param {Run} run */
  function show(run) {
    clearTimeout(timer);
    if (run.status === 'ended') {
      sessionStorage.removeItem(KEY);
      lobby(run);
      return;
    }
    sessionStorage.setItem(KEY, 'started');
    timer = setTimeout(
      () => reread().catch((error) => announce(messageOf(error))),
      run.remaining_ms,
    );
    const [tone, words] = VERDICTS[run.verdict ?? ''] ?? ['plain', 'Go!'];
    solver.show(run.puzzle, true);
    fill(
      news,
      html('p', { class: 'big' }, countdown(deadlineIn(run.remaining_ms), LOW_MS)),
      facts({ Solved: `${run.score}`, 'Mistakes left': `${run.mistakes_left}` }),
      notice(tone, words, challenge(run.puzzle)),
    );
    if (!holder.contains(table)) {
      fill(holder, table);
    }
  }

  news.ariaLive = 'polite';
  await (sessionStorage.getItem(KEY) ? reread().catch(() => lobby()) : lobby());
  return holder;
}

/** @param {Visit} visit */
export const rush = ({ left }) => [...puzzleHead('Puzzle Rush'), later(() => load(left))];
