/**
 * @file A board that takes moves by mouse, touch and keyboard, and plays only a move that it has shown.
 * A click or Enter plays the aim that is previewed. A tap only holds an aim, until it is confirmed in
 * the bar below, and so does a click or Enter that may have been meant for something else.
 */
import { Board } from '../common/board/board.js';
import { pointAt, SIZE } from '../common/board/geometry.js';
import { html } from '../common/dom.js';
import { signed } from '../common/money.js';
import { isSquare, parseMove } from '../common/position.js';
import { aimBar } from './aim-bar.js';
import { aimAt, aimFor, isLift, isSmash, moveCursor, touchesAim, turned } from './aim.js';

/** @import { BoardView } from '../common/board/board.js' */
/** @import { Point } from '../common/board/geometry.js' */

/**
 * @typedef {object} PlayOptions
 * @property {string[]} names
 * @property {Record<string, number[]>} [effects]
 * @property {string} [caption]
 * @property {string} [cancelLabel] while there is something to take back, such as a premove. Any
 *   press on the board then does only that
 */

/** @typedef {BoardView & PlayOptions} BoardOptions Moves are taken for the seat that is `glowing`. */

/**
 * @typedef {object} Selection
 * @property {string} [aim] as in aim.js
 * @property {boolean} [held] the aim stays until it is confirmed, cancelled or no longer legal
 * @property {Point} [pressed] where on the screen a tap chose it
 * @property {Point} [waiting] where on the screen a press came before any moves were listed
 * @property {string} [lifted]
 * @property {string} [cursor] the keyboard's, on a square or a wall
 */

/** How long a hand may go on acting on a board that has since changed. */
const REACTION_MS = 500;
/** Presses this near each other, in pixels, were meant for the same place. */
const SAME_PLACE_PX = 10;
const KEYS = 'Arrows move the cursor, W turns it into a wall, Enter plays.';

/** @param {string} aim */
function aimText(aim) {
  const { from, to } = parseMove(aim);
  if (isLift(aim)) {
    return `Shift the wall ${from}`;
  }
  if (from) {
    return to ? `Shift to ${to}` : `Smash ${from}`;
  }
  return isSquare(aim) ? `Move to ${aim}` : `Wall ${aim}`;
}

/**
 * @param {Point | undefined} a
 * @param {Point | undefined} b
 */
const isSamePlace = (a, b) => Boolean(a && b && Math.hypot(a.x - b.x, a.y - b.y) < SAME_PLACE_PX);

export class PlayBoard {
  #board = new Board();
  #bar = aimBar({
    cancel: () => this.cancel(),
    turn: () => this.#turn(),
    confirm: () => this.#confirm(),
  });
  #options = /** @type {BoardOptions} */ ({});
  /** @type {{options: BoardOptions, until: number}[]} what was shown a moment ago */
  #earlier = [];
  /** @type {Selection} */
  #selection = {};
  #finger = false;
  /** @type {Point | undefined} where on the screen the mouse rests */
  #mouse;
  /** @type {Point | undefined} where it last clicked, until it has moved away */
  #clicked;

  /**
   * @param {(move?: string) => void} play gets nothing when the player asks for `cancelLabel`
   * @param {() => void} [askForMoves] the player reaches for a premove, and none are listed
   */
  constructor(play, askForMoves = () => {}) {
    this.play = play;
    this.askForMoves = askForMoves;
    this.surface = html(
      'div',
      {
        class: 'surface',
        tabindex: 0,
        role: 'application',
        'aria-label': `Board. ${KEYS}`,
        onpointerdown: (event) => {
          this.#finger = event.pointerType !== 'mouse';
          this.#reach();
        },
        onpointermove: (event) => event.pointerType === 'mouse' && this.#hover(event),
        onpointerleave: (event) => event.pointerType === 'mouse' && this.#hover(undefined),
        onclick: (event) => this.#press(event),
        onkeydown: (event) => this.#key(event),
        onblur: () => this.#selection.cursor && !this.#selection.held && this.#select({}),
      },
      this.#board.element,
    );
    // A button that has done its work is hidden, and would take the focus with it.
    this.#bar.element.addEventListener('click', ({ target }) => {
      if (/** @type {HTMLElement} */ (target).hidden) {
        this.surface.focus({ preventScroll: true });
      }
    });
    this.element = html('div', { class: 'play-board' }, this.surface, this.#bar.element);
  }

  /** @param {BoardOptions} options */
  show(options) {
    const before = this.#options;
    this.#options = options;
    this.#earlier = [...this.#recent(), { options: before, until: performance.now() }];
    const { aim, held, lifted, cursor, waiting } = this.#selection;
    const { legal } = this.#choices();
    const sameSeat = options.glowing === before.glowing;
    // No moves are listed in another's turn, until they have been asked for.
    const stands = (/** @type {(move: string) => boolean} */ matches) =>
      sameSeat && (legal.length === 0 || legal.some(matches));
    if (!held || !stands((move) => move === aim)) {
      // A cursor on a square starts each turn from the pawn.
      const moved = !sameSeat || `${options.position.pawns}` !== `${before.position?.pawns}`;
      this.#selection = {
        cursor: moved && cursor && isSquare(cursor) ? this.#ownSquare() : cursor,
        lifted: stands((move) => move.startsWith(`${lifted}>`)) ? lifted : undefined,
      };
      this.#selection.aim = this.#previewed();
    }
    if (waiting && sameSeat && legal.length > 0) {
      this.#choose(this.#aimAt(waiting), false, { pressed: waiting });
    } else {
      this.#selection.waiting = sameSeat ? waiting : undefined;
      this.#draw();
    }
  }

  /** Drops the aim, puts a lifted wall back, and takes back what `cancelLabel` names. */
  cancel() {
    this.#select({});
    if (this.#options.cancelLabel) {
      this.play(undefined);
    }
  }

  #lacksPremoves() {
    const { early, glowing, position } = this.#options;
    return Boolean(early) && glowing !== undefined && position.legal_moves.length === 0;
  }

  #reach() {
    if (this.#lacksPremoves()) {
      this.askForMoves();
    }
  }

  /** A mouse that rests where it clicked, or a cursor on the pawn, is left from the last move. */
  #isInUse() {
    const { held, lifted, waiting, cursor = this.#ownSquare() } = this.#selection;
    const hovers = this.#mouse && !this.#clicked && !this.#finger;
    return Boolean(held || lifted || waiting || hovers) || cursor !== this.#ownSquare();
  }

  #recent() {
    return this.#earlier.filter(({ until }) => performance.now() - until < REACTION_MS);
  }

  #ownSquare() {
    const { position, glowing } = this.#options;
    return glowing === undefined ? undefined : (position.pawns[glowing] ?? undefined);
  }

  #choices({ position, glowing } = this.#options) {
    const legal = glowing === undefined ? [] : position.legal_moves;
    return { legal, walls: position.walls, lifted: this.#selection.lifted };
  }

  /** @param {Point} place on the screen */
  #pointAt({ x, y }, { turns = 0 } = this.#options) {
    const { left, top, width } = this.#board.element.getBoundingClientRect();
    return pointAt({ x: ((x - left) * SIZE) / width, y: ((y - top) * SIZE) / width }, turns);
  }

  /** @param {Point} place on the screen */
  #aimAt(place, options = this.#options) {
    return aimAt(this.#pointAt(place, options), this.#choices(options), this.#finger);
  }

  /** The aim under the cursor, or else under the mouse. */
  #previewed() {
    const { cursor } = this.#selection;
    if (cursor) {
      return aimFor(cursor, this.#choices());
    }
    const isIdle = this.#finger || this.#clicked || this.#options.cancelLabel;
    return isIdle ? undefined : this.#mouse && this.#aimAt(this.#mouse);
  }

  /**
   * Whether the same press would have made another move a moment ago.
   * @param {(options: BoardOptions) => string | undefined} aimOn
   */
  #hasJustChanged(aimOn) {
    const meant = [undefined, aimOn(this.#options)];
    return this.#recent().some(
      ({ options }) => options.position && !meant.includes(aimOn(options)),
    );
  }

  /** Until a moment ago, a click was for another page, or would have taken something back. */
  #hasJustOpened() {
    return this.#recent().some(({ options }) => !options.position || options.cancelLabel);
  }

  /** @param {Selection} selection */
  #select(selection) {
    this.#selection = selection;
    this.#draw();
  }

  /** @param {PointerEvent | undefined} event */
  #hover(event) {
    this.#mouse = event && { x: event.clientX, y: event.clientY };
    this.#finger = false;
    this.#clicked = isSamePlace(this.#clicked, this.#mouse) ? this.#clicked : undefined;
    const { aim, held, lifted, cursor, waiting } = this.#selection;
    if (this.#isInUse()) {
      this.#reach();
    }
    if (!held) {
      this.#selection = { lifted, waiting };
      this.#selection.aim = this.#previewed();
      if (cursor || aim !== this.#selection.aim) {
        this.#draw();
      }
    }
  }

  /** @param {MouseEvent} event */
  #press({ clientX, clientY, detail }) {
    const click = { x: clientX, y: clientY };
    // A click's place is cut to whole pixels, which can put it on another aim than the previewed one.
    const place =
      !this.#finger && this.#mouse && isSamePlace(this.#mouse, click) ? this.#mouse : click;
    if (!this.#finger && detail > 1) {
      return;
    }
    this.#clicked = this.#finger ? undefined : place;
    const { aim: shown, held, pressed, cursor } = this.#selection;
    const aim = this.#aimAt(place);
    if (this.#options.cancelLabel) {
      this.cancel();
    } else if (this.#lacksPremoves()) {
      this.#select({ lifted: this.#selection.lifted, waiting: place });
    } else if (!this.#finger) {
      const wasShown = aim === shown && !held && !cursor;
      const changed =
        this.#hasJustOpened() || this.#hasJustChanged((one) => this.#aimAt(place, one));
      // The only smash is one click away from any wall, so it is always confirmed.
      this.#choose(aim, wasShown && !changed && !isSmash(aim ?? ''));
    } else if (!(
      held &&
      shown &&
      (isSamePlace(pressed, place) || touchesAim(this.#pointAt(place), shown))
    )) {
      this.#choose(aim, false, { pressed: place });
    }
  }

  /**
   * @param {string | undefined} aim
   * @param {boolean} isSure it needs no confirmation
   * @param {Selection} [how] it was chosen
   */
  #choose(aim, isSure, how = {}) {
    const { lifted } = this.#selection;
    if (!aim) {
      this.#select({ ...how, lifted });
    } else if (isLift(aim)) {
      this.#select({ ...how, lifted: lifted ? undefined : parseMove(aim).from });
    } else if (isSure) {
      this.#select({ cursor: how.cursor && this.#ownSquare() });
      this.play(aim);
    } else {
      this.#select({ ...how, aim, lifted, held: true });
    }
  }

  #confirm() {
    const { aim, held, cursor } = this.#selection;
    if (held) {
      this.#choose(aim, true, { cursor });
    }
  }

  #turn() {
    const { aim = '', pressed } = this.#selection;
    this.#choose(turned(aim, this.#choices()), false, { pressed });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { aim, held, lifted, cursor } = this.#selection;
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    const from = this.#ownSquare() && (cursor ?? this.#ownSquare());
    const next = from && moveCursor(from, event.key, this.#options.turns ?? 0);
    if (next) {
      this.#reach();
      this.#select({ cursor: next, lifted, aim: aimFor(next, this.#choices()) });
    } else if (event.key === 'Escape') {
      this.cancel();
    } else if (event.key !== 'Enter' || event.repeat) {
      return;
    } else if (held) {
      this.#confirm();
    } else if (cursor) {
      const changed = this.#hasJustChanged((options) => aimFor(cursor, this.#choices(options)));
      this.#choose(aim, !changed, { cursor });
    }
    event.preventDefault();
  }

  /** @param {number[] | undefined} delays */
  #captionText(delays) {
    const { aim, lifted, cursor } = this.#selection;
    const { names, position, cancelLabel, caption = '' } = this.#options;
    if (aim && isLift(aim) && lifted) {
      return `Put the wall ${lifted} back.`;
    }
    if (aim) {
      const costs = names.flatMap((name, seat) =>
        delays && position.pawns[seat] ? [`${name} ${signed(delays[seat])}`] : [],
      );
      return `${aimText(aim)}${costs.length > 0 ? `: ${costs.join(', ')}` : ''}.`;
    }
    if (lifted) {
      return `Choose a new place for the wall ${lifted}.`;
    }
    return cursor && !cancelLabel ? `${cursor}: no move here. ${KEYS}` : caption;
  }

  #draw() {
    const { aim, held, lifted, cursor } = this.#selection;
    const { effects, early, cancelLabel } = this.#options;
    if (this.#isInUse()) {
      this.#reach();
    }
    const delays = aim ? effects?.[aim] : undefined;
    this.#board.draw({ ...this.#options, preview: aim, delays, lifted, cursor });
    this.surface.classList.toggle('aiming', aim !== undefined);
    this.surface.classList.toggle('held', Boolean(held));
    this.#bar.show(this.#captionText(delays), {
      cancel: cancelLabel ?? ((held || lifted) && 'Cancel'),
      turn: held && aim && turned(aim, this.#choices()) && 'Turn',
      confirm: held && aim && (early ? 'Premove' : isSmash(aim) ? 'Smash' : 'Confirm'),
    });
  }
}
