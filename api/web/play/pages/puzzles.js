/** @file The daily puzzle and Puzzle Rush, and the board that they share. */
import { get, idempotentPost, messageOf, sendForJson } from '../../common/api.js';
import { turnsFor } from '../../common/board/geometry.js';
import {
  aside,
  asyncContent,
  badge,
  card,
  empty,
  facts,
  link,
  notice,
  row,
} from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { announce } from '../../common/form.js';
import { stepInWords } from '../../common/labels.js';
import { counted } from '../../common/money.js';
import { previewMove } from '../../common/position.js';
import { refresh } from '../../common/route.js';
import { countdown, deadlineIn } from '../clock.js';
import { asyncButton, bindKeys, playerLink, tabs } from '../components.js';
import { keyButton, moveField } from '../game/controls.js';
import { inventory } from '../game/player-panels.js';
import { playSound } from '../game/sound.js';
import { localTime } from '../labels.js';
import { PlayBoard } from '../play-board.js';
import { illustration } from './rules.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Hints, Position } from '../../common/position.js' */
/** @import { Visit } from '../types.js' */

/**
 * @typedef {object} Puzzle
 * @property {string} id
 * @property {number} seat
 * @property {number} moves_left
 * @property {number} start_ply
 * @property {string[]} moves
 * @property {Position} position
 */

/** @param {Puzzle} puzzle */
const challenge = ({ moves_left }) => `Your move. Win in ${counted(moves_left, 'move')}.`;

class Solver {
  #board = new PlayBoard((move) => move && this.#play(move));
  #panels = [
    html('div', { class: 'player-panels near' }),
    html('div', { class: 'player-panels far' }),
  ];
  #pathsButton = keyButton('Paths', 'P', () => this.#toggle('paths'));
  #look = { paths: false, flipped: false };
  #puzzle = /** @type {Puzzle} */ ({});
  /** @type {Hints | undefined} */
  #hints;
  #open = false;

  /**
   * @param {(move: {id: string, ply: number, move: string}) => Promise<void>} send shows what follows
   * @param {AbortSignal} signal
   */
  constructor(send, signal) {
    this.send = send;
    bindKeys(
      {
        p: () => this.#toggle('paths'),
        f: () => this.#toggle('flipped'),
        Escape: () => this.#board.cancel(),
      },
      signal,
    );
  }

  /**
   * @param {Content} panel
   * @param {Content} side
   */
  layOut(panel, side) {
    const tools = [
      moveField((move) => this.#play(move)),
      row(
        this.#pathsButton,
        keyButton('Flip', 'F', () => this.#toggle('flipped')),
      ),
    ];
    return html(
      'div',
      { class: 'match-view puzzle' },
      this.#panels[1],
      this.#board.element,
      this.#panels[0],
      html('section', { class: 'card panel', 'aria-label': 'Puzzle' }, panel, tools),
      html('div', { class: 'stack side' }, side),
    );
  }

  /**
   * @param {Puzzle} puzzle
   * @param {boolean} open to moves
   */
  show(puzzle, open) {
    this.#puzzle = puzzle;
    this.#open = open;
    this.#hints = undefined;
    this.#draw();
    const take = (/** @type {Hints} */ hints) => {
      this.#hints = this.#puzzle === puzzle ? hints : this.#hints;
      this.#draw();
    };
    // It can be solved without them.
    const body = JSON.stringify({ moves: puzzle.moves });
    sendForJson('/v1/hints', { method: 'POST', body }).then(take, () => {});
  }

  /** @param {'paths' | 'flipped'} what */
  #toggle(what) {
    this.#look[what] = !this.#look[what];
    return this.#puzzle.position && this.#draw();
  }

  /** @param {string} move */
  async #play(move) {
    const puzzle = this.#puzzle;
    const { id, moves, position, seat } = puzzle;
    if (!this.#open) {
      return;
    }
    this.#open = false;
    if (position.legal_moves.includes(move)) {
      this.#puzzle = {
        ...puzzle,
        position: previewMove(position, seat, move),
        moves: [...moves, move],
      };
      this.#hints = undefined;
      playSound('move');
    }
    this.#draw();
    await this.send({ id, ply: moves.length, move }).catch((error) => {
      announce(messageOf(error));
      this.show(puzzle, true);
    });
  }

  #draw() {
    const { position, seat, moves } = this.#puzzle;
    const bottom = this.#look.flipped ? 1 - seat : seat;
    const paths = this.#look.paths ? this.#hints?.paths : undefined;
    const names = seat === 0 ? ['you', 'opponent'] : ['opponent', 'you'];
    this.#board.show({
      position,
      paths,
      names,
      caption: this.#open ? challenge(this.#puzzle) : '',
      effects: this.#hints?.effects,
      last: moves.at(-1),
      turns: turnsFor(bottom, 2),
      glowing: this.#open ? seat : undefined,
    });
    this.#pathsButton.ariaPressed = `${this.#look.paths}`;
    [bottom, 1 - bottom].forEach((one, index) => {
      const who = html(
        'div',
        { class: 'who' },
        html('span', {}, one === seat ? 'You' : 'Opponent'),
      );
      fill(
        this.#panels[index],
        html(
          'div',
          { class: `player-panel seat-${one}` },
          badge(one),
          who,
          inventory(position, one, paths?.[one]),
        ),
      );
    });
  }
}

/** @param {string} title of the one that is shown */
const puzzleHead = (title) => [
  html('h1', { tabindex: -1, class: 'sr-only' }, title),
  tabs('Puzzles', [
    ['#/puzzle', 'Daily puzzle', title === 'Daily puzzle'],
    ['#/rush', 'Puzzle Rush', title === 'Puzzle Rush'],
  ]),
];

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
    asyncContent(() =>
      illustration({ moves: moves.slice(0, start_ply) }, { preview: moves[start_ply] }),
    ),
    aside(moves.slice(start_ply).join(' ')),
  );

/** @param {AbortSignal} signal */
async function loadDaily(signal) {
  const notices = html('div', { role: 'status' });
  const record = html('div');
  const solver = new Solver(
    (move) =>
      idempotentPost('/v1/puzzles/daily/moves')(move).then(show, (error) => {
        if (error.code?.startsWith('stale')) {
          refresh();
        }
        throw error;
      }),
    signal,
  );

  /** @param {Daily} daily */
  function show(daily) {
    solver.show(daily.puzzle, !daily.solved);
    fill(notices, verdictNotice(daily));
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
  return solver.layOut(notices, [
    card({ title: 'Your record' }, record),
    first.yesterday && solution(first.yesterday),
  ]);
}

/** @param {Visit} visit */
export const daily = ({ signal }) => [
  ...puzzleHead('Daily puzzle'),
  asyncContent(() => loadDaily(signal)),
];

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

/** @type {Record<string, [import('../../common/components.js').Tone, string]>} */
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
  idempotentPost(PATH)().catch((error) =>
    error.code === 'run_under_way' ? get(PATH) : Promise.reject(error),
  );

/** @param {AbortSignal} signal */
async function loadRush(signal) {
  const holder = html('div', { class: 'stack' });
  const notices = html('div', { class: 'stack' });
  const solver = new Solver(
    (move) =>
      idempotentPost(`${PATH}/moves`)(move).then(show, (error) =>
        error.status === 409 && /^(run|stale)/.test(error.code) ? reread() : Promise.reject(error),
      ),
    signal,
  );
  const stop = row(asyncButton('Stop', () => idempotentPost(`${PATH}/resign`)().then(show)));
  const layout = solver.layOut([notices, stop], card({ title: 'Puzzle Rush' }, aside(RULES)));
  const reread = () => get(PATH).then(show);
  let timer = 0;
  signal.addEventListener('abort', () => clearTimeout(timer));

  /** @param {Run} [run] */
  function showIntro(run) {
    const intro = card(
      {
        title: run
          ? `${ENDINGS[run.reason]}: ${counted(run.score, 'puzzle')} solved`
          : 'Puzzle Rush',
      },
      html('p', {}, RULES),
      row(asyncButton(run ? 'Run again' : 'Start', () => start().then(show), 'primary')),
    );
    fill(holder, html('div', { class: 'stack narrow' }, intro, asyncContent(scores)));
  }

  /** @param {Run} run */
  function show(run) {
    clearTimeout(timer);
    if (run.status === 'ended') {
      sessionStorage.removeItem(KEY);
      showIntro(run);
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
      notices,
      html('p', { class: 'big' }, countdown(deadlineIn(run.remaining_ms), LOW_MS)),
      facts({ Solved: `${run.score}`, 'Mistakes left': `${run.mistakes_left}` }),
      notice(tone, words, challenge(run.puzzle)),
    );
    if (!holder.contains(layout)) {
      fill(holder, layout);
    }
  }

  notices.ariaLive = 'polite';
  await (sessionStorage.getItem(KEY) ? reread().catch(() => showIntro()) : showIntro());
  return holder;
}

/** @param {Visit} visit */
export const rush = ({ signal }) => [
  ...puzzleHead('Puzzle Rush'),
  asyncContent(() => loadRush(signal)),
];
