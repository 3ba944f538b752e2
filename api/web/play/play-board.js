/**
 * @file A board that takes moves by mouse, touch and keyboard, with a caption that guides them.
 * An aim is what a point on the board stands for: one of the server's legal moves, or a wall
 * followed by `>` for picking that wall up to shift it, or for putting it back.
 */
import { Board } from '../common/board/board.js';
import { LAST, pointAt, SIZE, squareAt, toBoard, toView } from '../common/board/geometry.js';
import { html } from '../common/dom.js';
import { signed } from '../common/money.js';
import { isSquare, parseMove } from '../common/position.js';

/** @import { BoardView } from '../common/board/board.js' */
/** @import { Point } from '../common/board/geometry.js' */

/** @typedef {{legal: string[], lifted?: string}} Choices */

/** How far from the middle of a groove, in squares, a mouse still points at it. */
const MOUSE_REACH = 0.27;
const ON_SQUARE = 0.42;

/** @param {string} aim */
const isLift = (aim) => aim.endsWith('>');

/**
 * @param {string} name of a square or a wall
 * @param {Choices} choices
 */
function aimFor(name, { legal, lifted }) {
  if (lifted) {
    return name === lifted ? `${name}>` : legal.find((move) => move === `${lifted}>${name}`);
  }
  const shifts = legal.some((move) => move.startsWith(`${name}>`));
  return shifts ? `${name}>` : legal.find((move) => move === name || move === `x${name}`);
}

/**
 * The two walls that would run along the nearest groove at this point, the better centred first.
 * @param {Point} point
 */
function wallsAt({ x, y }) {
  const fromGroove = (/** @type {number} */ at) => 0.5 - Math.abs(at - Math.round(at));
  const inside = (/** @type {number} */ at) => (at > 0 && at < LAST ? fromGroove(at) : 0.5);
  const horizontal = inside(y) <= inside(x);
  const [along, across] = horizontal ? [x, y] : [y, x];
  const groove = Math.min(LAST - 1, Math.max(0, Math.floor(across)));
  const walls = [Math.round(along) - 1, Math.round(along)]
    .filter((start) => start >= 0 && start < LAST)
    .sort((a, b) => Math.abs(a + 0.5 - along) - Math.abs(b + 0.5 - along))
    .map((start) =>
      horizontal
        ? `${squareAt({ x: start, y: groove })}h`
        : `${squareAt({ x: groove, y: start })}v`,
    );
  return { walls, distance: inside(across) };
}

/**
 * @param {Point} point on the board
 * @param {Choices} choices
 * @param {boolean} coarse a finger, which gets the nearest groove from anywhere
 */
function aimAt(point, choices, coarse) {
  const centre = { x: Math.round(point.x), y: Math.round(point.y) };
  if (Math.min(centre.x, centre.y) < 0 || Math.max(centre.x, centre.y) > LAST) {
    return undefined;
  }
  const offCentre = Math.max(Math.abs(point.x - centre.x), Math.abs(point.y - centre.y));
  const step = offCentre < ON_SQUARE ? aimFor(squareAt(centre), choices) : undefined;
  const { walls, distance } = wallsAt(point);
  const reachable = coarse || distance < MOUSE_REACH ? walls : [];
  return step ?? reachable.map((wall) => aimFor(wall, choices)).find(Boolean);
}

/* The keyboard moves a cursor, which stands on a square or on a place for a wall. */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Record<string, string>} */
const NEXT_SHAPE = { '': 'h', h: 'v', v: '' };

/**
 * Where a key takes the cursor, or undefined if it is not one that moves it.
 * @param {string} name of a square or a wall
 * @param {string} key
 * @param {number} turns
 */
function moveCursor(name, key, turns) {
  const changes = key.toLowerCase() === 'w';
  if (!changes && !(key in ARROWS)) {
    return undefined;
  }
  const shape = changes ? NEXT_SHAPE[name.slice(2)] : name.slice(2);
  const [right, down] = ARROWS[key] ?? [0, 0];
  const seen = toView({ x: name.charCodeAt(0) - 'a'.charCodeAt(0), y: Number(name[1]) - 1 }, turns);
  const { x, y } = toBoard({ x: seen.x + right, y: seen.y + down }, turns);
  const within = (/** @type {number} */ at) => Math.max(0, Math.min(shape ? LAST - 1 : LAST, at));
  return squareAt({ x: within(x), y: within(y) }) + shape;
}

/**
 * Moves are taken for the seat that is `glowing`, if any.
 * @typedef {BoardView & {effects?: Record<string, number[]>, names: string[], caption?: string}} BoardOptions
 */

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

export class PlayBoard {
  #board = new Board();
  #caption = html('p', { class: 'caption', role: 'status' });
  #options = /** @type {BoardOptions} */ ({});
  #touch = false;
  /** @type {{aim?: string, lifted?: string, cursor?: string}} */
  #selection = {};
  /** @type {PointerEvent | undefined} where the mouse rests */
  #mouse;

  /** @param {(move?: string) => void} play gets nothing when the player takes their choice back */
  constructor(play) {
    this.play = play;
    this.surface = html(
      'div',
      {
        class: 'surface',
        tabindex: 0,
        role: 'application',
        'aria-label': `Board. ${KEYS}`,
        onpointerdown: (event) => (this.#touch = event.pointerType !== 'mouse'),
        onpointermove: (event) => event.pointerType === 'mouse' && this.#hover(event),
        onpointerleave: (event) => event.pointerType === 'mouse' && this.#hover(undefined),
        onclick: (event) => this.#press(event),
        onkeydown: (event) => this.#key(event),
        onblur: () => this.#selection.cursor && this.#select({}),
      },
      this.#board.element,
    );
    this.element = html('div', { class: 'play-board' }, this.surface, this.#caption);
  }

  /** @param {BoardOptions} options */
  show(options) {
    const moved =
      `${options.position.pawns}${options.glowing}` !==
      `${this.#options.position?.pawns}${this.#options.glowing}`;
    this.#options = options;
    const { aim, lifted, cursor } = this.#selection;
    // A cursor on a square starts each turn from the pawn.
    const kept = moved && cursor && isSquare(cursor) ? this.#ownSquare() : cursor;
    const legal = this.#choices().legal;
    // No moves are listed in the moment between an event and its hints.
    const stands = (/** @type {string | undefined} */ start) =>
      start &&
      options.glowing !== undefined &&
      (legal.length === 0 || legal.some((move) => move.startsWith(start)));
    this.#selection = { cursor: kept, lifted: stands(lifted && `${lifted}>`) ? lifted : undefined };
    if (kept) {
      this.#selection.aim = aimFor(kept, this.#choices());
    } else if (this.#touch) {
      this.#selection.aim = stands(aim) ? aim : undefined;
    } else {
      this.#selection.aim = this.#mouse && this.#aimAt(this.#mouse);
    }
    this.#draw();
  }

  #ownSquare() {
    const { position, glowing } = this.#options;
    return glowing === undefined ? undefined : (position.pawns[glowing] ?? undefined);
  }

  #choices() {
    const { position, glowing } = this.#options;
    return {
      legal: glowing === undefined ? [] : position.legal_moves,
      lifted: this.#selection.lifted,
    };
  }

  /** @param {MouseEvent} event */
  #aimAt({ clientX, clientY }) {
    const { left, top, width } = this.#board.element.getBoundingClientRect();
    const pixel = { x: ((clientX - left) * SIZE) / width, y: ((clientY - top) * SIZE) / width };
    return aimAt(pointAt(pixel, this.#options.turns ?? 0), this.#choices(), this.#touch);
  }

  /** @param {{aim?: string, lifted?: string, cursor?: string}} selection */
  #select(selection) {
    this.#selection = selection;
    this.#draw();
  }

  /** @param {PointerEvent | undefined} event */
  #hover(event) {
    this.#mouse = event;
    this.#touch = false;
    const aim = event && this.#aimAt(event);
    if (aim !== this.#selection.aim) {
      this.#select({ aim, lifted: this.#selection.lifted });
    }
  }

  /** @param {MouseEvent} event */
  #press(event) {
    const aim = this.#aimAt(event);
    const previews =
      this.#touch && aim && !isSquare(aim) && !isLift(aim) && aim !== this.#selection.aim;
    this.#selection.cursor = undefined;
    if (previews) {
      this.#select({ aim, lifted: this.#selection.lifted });
    } else {
      this.#choose(aim);
    }
  }

  /** @param {string | undefined} aim */
  #choose(aim) {
    const { lifted, cursor } = this.#selection;
    if (aim && isLift(aim)) {
      this.#select({ cursor, lifted: lifted ? undefined : parseMove(aim).from });
    } else {
      this.#select({ cursor: cursor && this.#ownSquare() });
      this.play(aim);
    }
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { lifted, cursor = this.#ownSquare() } = this.#selection;
    if (
      !cursor ||
      this.#options.glowing === undefined ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey
    ) {
      return;
    }
    const next = moveCursor(cursor, event.key, this.#options.turns ?? 0);
    if (next) {
      this.#select({ cursor: next, lifted, aim: aimFor(next, this.#choices()) });
    } else if (['Enter', ' '].includes(event.key)) {
      if (this.#selection.aim) {
        this.#choose(this.#selection.aim);
      }
    } else if (event.key === 'Escape') {
      this.#choose(undefined);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {number[] | undefined} delays */
  #captionText(delays) {
    const { aim, lifted, cursor } = this.#selection;
    const { names, position, premove, caption = '' } = this.#options;
    if (premove && [undefined, premove].includes(aim) && !lifted) {
      return caption;
    }
    if (aim && isLift(aim) && lifted) {
      return 'Choose a new place for the wall, or choose it again to put it back.';
    }
    if (aim) {
      const costs = names.flatMap((name, seat) =>
        delays && position.pawns[seat] ? [`${name} ${signed(delays[seat])}`] : [],
      );
      const again = this.#touch && !cursor ? ' Tap again to play it.' : '';
      return `${aimText(aim)}${costs.length > 0 ? `: ${costs.join(', ')}` : ''}.${again}`;
    }
    if (lifted) {
      return `Choose a new place for the wall ${lifted}.`;
    }
    return cursor ? `${cursor}: no move here. ${KEYS}` : caption;
  }

  #draw() {
    const { aim, lifted, cursor } = this.#selection;
    const delays = aim ? this.#options.effects?.[aim] : undefined;
    this.#board.draw({ ...this.#options, preview: aim, delays, lifted, cursor });
    this.surface.classList.toggle('aiming', aim !== undefined);
    const text = this.#captionText(delays);
    if (this.#caption.textContent !== text) {
      this.#caption.textContent = text;
    }
  }
}
