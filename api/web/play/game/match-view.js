/** @file A match that has started: the board, and all that stands around it. */
import { get } from '../../common/api.js';
import { turnsFor } from '../../common/board/geometry.js';
import { aside, card, row } from '../../common/components.js';
import { fill, html, refill } from '../../common/dom.js';
import { seatLetter, seatNames } from '../../common/labels.js';
import { moneyWithCode } from '../../common/money.js';
import { previewMove } from '../../common/position.js';
import { bindKeys } from '../components.js';
import { gameText, MODE_LINES } from '../labels.js';
import { openRules } from '../pages/rules.js';
import { PlayBoard } from '../play-board.js';
import { listen } from '../state.js';
import { chat } from './chat.js';
import { keyButton, playerTools, soundButton, undo } from './controls.js';
import { outcome, postgameActions } from './outcome.js';
import { playerPanel } from './player-panels.js';
import { Review } from './review.js';
import { commentary, status, statusKey } from './status.js';

/** @import { Match } from '../types.js' */
/** @import { Game } from './game.js' */
/** @import { Rating } from './player-panels.js' */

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
    return `${game.premove} will be played as your turn starts.`;
  }
  if (game.isMyTurn) {
    return `Choose a glowing square, or a groove for a wall.${SPECIALS[game.match.mode] ?? ''}`;
  }
  if (game.hasTurn) {
    return 'A move that you choose now waits until play goes on.';
  }
  return game.seat === undefined ? '' : 'You can choose your next move now.';
}

class MatchView {
  flipped = false;
  showsPaths = false;
  /** @type {Rating[]} */
  ratings = [];
  far = html('div', { class: 'player-panels far' });
  near = html('div', { class: 'player-panels near' });
  notices = html('div', { class: 'stack notices' });
  actions = html('div', { class: 'stack' });
  element = html('div', { class: 'match-view' });
  pathsButton = keyButton('Paths', 'P', () => this.togglePaths());

  /**
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  constructor(game, signal) {
    this.game = game;
    this.signal = signal;
    this.review = new Review(game, () => this.draw());
    this.board = new PlayBoard(
      (move) => (this.review.past ? this.review.leave() : game.play(move)),
      () => game.synced && game.askForHints(),
    );
  }

  togglePaths() {
    this.showsPaths = !this.showsPaths;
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
  #boardView() {
    const { match, sent, seat, hints, waitingMove } = this.game;
    const { past } = this.review;
    if (past) {
      const caption = `After ${past.ply} of ${match.moves.length} moves.`;
      const wayBack = seat !== undefined && { past: true, cancelLabel: 'Back to the game' };
      return { ...past.hints, last: match.moves[past.ply - 1], caption, ...wayBack };
    }
    const common = {
      last: match.moves.at(-1),
      caption: guidance(this.game),
      glowing: seat,
      cancelLabel: this.game.premove && 'Cancel',
    };
    if (
      sent &&
      !waitingMove &&
      seat !== undefined &&
      match.position.legal_moves.includes(sent.move)
    ) {
      const position = previewMove(match.position, seat, sent.move);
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
    const { past, analysis } = this.review;
    if (this.showsPaths && game.synced) {
      game.askForHints();
    }
    const shown = {
      ...this.#boardView(),
      ...analysis.remarkOn(past?.ply ?? game.match.moves.length),
    };
    const paths = this.showsPaths ? shown.paths : undefined;
    const own = game.ownSeats.length === 1 ? game.ownSeats[0] : undefined;
    // Four names are too long for the line under the board.
    const names = seatNames(seats).map((name, seat) =>
      seat === own ? 'you' : seats.length > 2 ? seatLetter(seat) : name,
    );
    const fog = game.fogOver(shown.position);
    this.board.show({ ...shown, paths, names, fog, turns: turnsFor(bottom, seats.length) });
    this.pathsButton.ariaPressed = `${this.showsPaths}`;

    const panels = seats.map((_, index) =>
      playerPanel(game, (bottom + index) % seats.length, {
        position: shown.position,
        paths,
        ratings,
      }),
    );
    fill(this.near, panels[0]);
    fill(this.far, panels.slice(1));
    refill(this.notices, [stage, ratings, statusKey(game), Boolean(this.review.past)], () =>
      game.isLive ? status(game, Boolean(this.review.past)) : outcome(game, ratings),
    );
    refill(this.actions, [game.isLive, game.seat !== undefined], () =>
      game.isLive
        ? game.seat !== undefined && playerTools(game)
        : game.ownSeats.length > 0 && postgameActions(game, this.signal),
    );
    this.element.classList.toggle('ended', !game.isLive);
    this.review.draw();
  }
}

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function matchView(game, signal) {
  const view = new MatchView(game, signal);
  const { board, review } = view;

  function onChange(/** @type {Event} */ event) {
    const { type, seat } = /** @type {CustomEvent} */ (event).detail;
    if (type === 'ended') {
      view.readRatings();
    }
    // A phone has its Resign button far below the board. Whoever is writing is left where they are.
    const isOut = type === 'eliminated' && game.ownSeats.includes(seat);
    if ((type === 'ended' || isOut) && !document.activeElement?.matches('.chat input')) {
      scrollTo(0, 0);
    }
    review.follow();
  }
  // While the player has moves to make, these keys are the board's.
  const browse = (/** @type {number} */ by) => () =>
    game.seat === undefined || review.past
      ? review.step(by)
      : board.surface.focus({ preventScroll: true });
  game.addEventListener('change', onChange, { signal });
  listen(({ type }) => ['welcome', 'offline'].includes(type) && view.draw(), signal);
  bindKeys(
    {
      p: () => view.togglePaths(),
      f: () => view.flip(),
      u: () => game.isLive && game.isSolo && game.seat !== undefined && undo(game),
      ArrowLeft: browse(-1),
      ArrowRight: browse(1),
      Home: browse(-Infinity),
      End: browse(Infinity),
      Escape: () => board.cancel(),
    },
    signal,
  );
  view.draw();
  scrollTo(0, 0);
  view.readRatings();
  if (game.seat !== undefined) {
    queueMicrotask(() => board.surface.focus({ preventScroll: true }));
  }

  const viewButtons = row(
    view.pathsButton,
    keyButton('Flip', 'F', () => view.flip()),
    soundButton(),
    keyButton('Rules', '?', openRules),
  );
  fill(
    view.element,
    view.far,
    board.element,
    html(
      'section',
      { class: 'card panel', 'aria-label': 'Play' },
      view.notices,
      view.actions,
      review.element,
      viewButtons,
    ),
    view.near,
    html(
      'div',
      { class: 'stack side' },
      about(game.match),
      game.ownSeats.length > 0 && !game.isSolo && chat(game, signal),
    ),
    commentary(game, signal),
  );
  return view.element;
}
