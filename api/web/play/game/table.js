/** @file A match that has started: the board, and all that stands around it. */
import { get } from '../../common/api.js';
import { fill, html } from '../../common/dom.js';
import { seatNames } from '../../common/game-words.js';
import { moneyWithCode } from '../../common/money.js';
import { aside, card, row } from '../../common/parts.js';
import { turnsFor } from '../board/geometry.js';
import { PlayBoard } from '../board/play-board.js';
import { sketch } from '../board/sketch.js';
import { openRules } from '../pages/rules.js';
import { listen } from '../state.js';
import { bindKeys, refill } from '../widgets.js';
import { gameText, MODE_LINES } from '../words.js';
import { chat } from './chat.js';
import { afterwards, outcome } from './outcome.js';
import { plate } from './plates.js';
import { Review } from './review.js';
import { commentary, status, statusKey } from './status.js';
import { keyButton, playerTools, soundButton, undo } from './tools.js';

/** @import { Match } from '../types.js' */
/** @import { Game } from './game.js' */
/** @import { Rating } from './plates.js' */

/** @type {Record<string, string>} */
const SPECIALS = {
  hammer: ' To smash a wall, choose it.',
  shifting: ' To shift a wall of yours, choose it.',
};

/** @param {Match} match */
function about(match) {
  const { stake, quote, rated, mode } = match;
  const prize = `Stake ${moneyWithCode(stake)}. A win pays ${moneyWithCode(quote.payout)}.`;
  return card(
    {
      title: gameText(match),
      tools: html('span', { class: 'tag' }, rated ? 'Rated' : 'Not rated'),
    },
    html('p', {}, stake > 0 && prize, stake > 0 && html('br'), aside(MODE_LINES[mode])),
  );
}

/** @param {Game} game */
function guidance(game) {
  if (game.superseded) {
    return '';
  }
  if (game.waitingMove) {
    return `${game.waitingMove} will be sent when play goes on.`;
  }
  if (game.premove) {
    return `${game.premove} will be played as your turn starts. Choose an empty place to cancel.`;
  }
  if (game.isMyTurn) {
    return `Choose a glowing square, or a groove for a wall.${SPECIALS[game.match.mode] ?? ''}`;
  }
  if (game.hasTurn) {
    return 'A move that you choose now waits until play goes on.';
  }
  return game.seat === undefined ? '' : 'You can choose your next move now.';
}

class Table {
  flipped = false;
  showsPaths = false;
  /** @type {Rating[]} */
  ratings = [];
  far = html('div', { class: 'plates far' });
  near = html('div', { class: 'plates near' });
  news = html('div', { class: 'stack news' });
  deeds = html('div', { class: 'stack deeds' });
  pathsButton = keyButton('Paths', 'P', () => this.togglePaths());

  /**
   * @param {Game} game
   * @param {AbortSignal} left
   */
  constructor(game, left) {
    this.game = game;
    this.left = left;
    this.review = new Review(game, () => this.draw());
    this.board = new PlayBoard((move) => game.play(move));
  }

  togglePaths() {
    this.game.wantsHints = this.showsPaths = !this.showsPaths;
    if (!this.game.hints) {
      this.game.askForHints();
    }
    this.draw();
  }

  flip() {
    this.flipped = !this.flipped;
    this.draw();
  }

  /** The game goes on without them if this fails. */
  async readRatings() {
    const { seats } = await get(`/v1/matches/${this.game.id}/ratings`).catch(() => ({}));
    this.ratings = seats ?? this.ratings;
    this.draw();
  }

  /** What the board shows: an earlier position, or the present one with our move already on it. */
  #scene() {
    const { match, sent, seat, hints, waitingMove } = this.game;
    const { past } = this.review;
    if (past) {
      const caption = `After ${past.ply} of ${match.moves.length} moves.`;
      return { ...past.hints, last: match.moves[past.ply - 1], caption };
    }
    const common = { last: match.moves.at(-1), caption: guidance(this.game), glowing: seat };
    if (
      sent &&
      !waitingMove &&
      seat !== undefined &&
      match.position.legal_moves.includes(sent.move)
    ) {
      const position = sketch(match.position, seat, sent.move);
      return { ...common, position, last: sent.move, paths: undefined };
    }
    const { hasTurn, superseded } = this.game;
    const premove = waitingMove ?? this.game.premove;
    const glowing = superseded ? undefined : seat;
    return { ...hints, ...common, position: match.position, glowing, premove, early: !hasTurn };
  }

  draw() {
    const { game, ratings } = this;
    const { seats, status: stage } = game.match;
    const bottom = ((game.ownSeats[0] ?? 0) + (this.flipped ? seats.length / 2 : 0)) % seats.length;
    const scene = this.#scene();
    const paths = this.showsPaths ? scene.paths : undefined;
    const own = game.ownSeats.length === 1 ? game.ownSeats[0] : undefined;
    const names = seatNames(seats).map((name, seat) => (seat === own ? 'you' : name));
    this.board.show({ ...scene, paths, names, turns: turnsFor(bottom, seats.length) });
    this.pathsButton.ariaPressed = `${this.showsPaths}`;

    const plates = seats.map((_, index) =>
      plate(game, (bottom + index) % seats.length, { position: scene.position, paths, ratings }),
    );
    fill(this.near, plates[0]);
    fill(this.far, plates.slice(1));
    refill(this.news, [stage, ratings, statusKey(game)], () =>
      game.isLive ? status(game) : outcome(game, ratings),
    );
    refill(this.deeds, [game.isLive, game.seat !== undefined], () =>
      game.isLive
        ? game.seat !== undefined && playerTools(game)
        : game.ownSeats.length > 0 && afterwards(game, this.left),
    );
    this.review.draw();
  }
}

/**
 * @param {Game} game
 * @param {AbortSignal} left
 */
export function table(game, left) {
  const view = new Table(game, left);
  const { board, review } = view;

  function onChange(/** @type {Event} */ event) {
    const { type } = /** @type {CustomEvent} */ (event).detail;
    if (type === 'ended') {
      view.readRatings();
    }
    // Nobody is left looking at the past while their clock runs.
    return ['moved', 'undone'].includes(type) && game.seat !== undefined
      ? review.step(Infinity)
      : view.draw();
  }
  game.addEventListener('change', onChange, { signal: left });
  listen(({ type }) => ['welcome', 'offline'].includes(type) && view.draw(), left);
  bindKeys(
    {
      p: () => view.togglePaths(),
      f: () => view.flip(),
      u: () => game.isLive && game.isSolo && game.seat !== undefined && undo(game),
      ArrowLeft: () => review.step(-1),
      ArrowRight: () => review.step(1),
      Home: () => review.step(-Infinity),
      End: () => review.step(Infinity),
    },
    left,
  );
  view.draw();
  view.readRatings();
  if (game.seat !== undefined) {
    queueMicrotask(() => board.surface.focus({ preventScroll: true }));
  }

  const looks = row(
    view.pathsButton,
    keyButton('Flip', 'F', () => view.flip()),
    soundButton(),
    keyButton('Rules', '?', openRules),
  );
  return html(
    'div',
    { class: 'table' },
    view.far,
    board.element,
    html(
      'section',
      { class: 'card panel', 'aria-label': 'Play' },
      view.news,
      view.deeds,
      review.element,
      looks,
    ),
    view.near,
    html(
      'div',
      { class: 'stack side' },
      about(game.match),
      game.ownSeats.length > 0 && !game.isSolo && chat(game, left),
    ),
    commentary(game, left),
  );
}
