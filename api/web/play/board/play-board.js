/** @file A board that takes moves by mouse, touch and keyboard, with a caption that guides them. */
import { html } from '../../common/dom.js';
import { isSquare, partsOf } from '../../common/notation.js';
import { signed } from '../words.js';
import { aimAt, aimFor, isLift } from './aim.js';
import { Board } from './board.js';
import { moveCursor } from './cursor.js';
import { pointAt, SIZE } from './geometry.js';

/** @import { Scene } from './board.js' */

/**
 * Moves are taken for the seat that is `glowing`, if any.
 * @typedef {Scene & {effects?: Record<string, number[]>, names: string[], caption?: string}} Offer
 */

const KEYS = 'Arrows move the cursor, W turns it into a wall, Enter plays.';

/** @param {string} aim */
function aimText(aim) {
  const { from, to } = partsOf(aim);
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
  #offer = /** @type {Offer} */ ({});
  #touch = false;
  /** @type {{aim?: string, lifted?: string, cursor?: string}} */
  #hand = {};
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
        onblur: () => this.#hand.cursor && this.#hold({}),
      },
      this.#board.element,
    );
    this.element = html('div', { class: 'play-board' }, this.surface, this.#caption);
  }

  /** @param {Offer} offer */
  show(offer) {
    const moved =
      `${offer.position.pawns}${offer.glowing}` !==
      `${this.#offer.position?.pawns}${this.#offer.glowing}`;
    this.#offer = offer;
    const { aim, lifted, cursor } = this.#hand;
    // A cursor on a square starts each turn from the pawn.
    const kept = moved && cursor && isSquare(cursor) ? this.#ownSquare() : cursor;
    const legal = this.#choices().legal;
    // No moves are listed in the moment between an event and its hints.
    const stands = (/** @type {string | undefined} */ start) =>
      start &&
      offer.glowing !== undefined &&
      (legal.length === 0 || legal.some((move) => move.startsWith(start)));
    this.#hand = { cursor: kept, lifted: stands(lifted && `${lifted}>`) ? lifted : undefined };
    if (kept) {
      this.#hand.aim = aimFor(kept, this.#choices());
    } else if (this.#touch) {
      this.#hand.aim = stands(aim) ? aim : undefined;
    } else {
      this.#hand.aim = this.#mouse && this.#aimAt(this.#mouse);
    }
    this.#draw();
  }

  #ownSquare() {
    const { position, glowing } = this.#offer;
    return glowing === undefined ? undefined : (position.pawns[glowing] ?? undefined);
  }

  #choices() {
    const { position, glowing } = this.#offer;
    return { legal: glowing === undefined ? [] : position.legal_moves, lifted: this.#hand.lifted };
  }

  /** @param {MouseEvent} event */
  #aimAt({ clientX, clientY }) {
    const { left, top, width } = this.#board.element.getBoundingClientRect();
    const pixel = { x: ((clientX - left) * SIZE) / width, y: ((clientY - top) * SIZE) / width };
    return aimAt(pointAt(pixel, this.#offer.turns ?? 0), this.#choices(), this.#touch);
  }

  /** @param {{aim?: string, lifted?: string, cursor?: string}} hand */
  #hold(hand) {
    this.#hand = hand;
    this.#draw();
  }

  /** @param {PointerEvent | undefined} event */
  #hover(event) {
    this.#mouse = event;
    this.#touch = false;
    const aim = event && this.#aimAt(event);
    if (aim !== this.#hand.aim) {
      this.#hold({ aim, lifted: this.#hand.lifted });
    }
  }

  /** @param {MouseEvent} event */
  #press(event) {
    const aim = this.#aimAt(event);
    const previews = this.#touch && aim && !isSquare(aim) && !isLift(aim) && aim !== this.#hand.aim;
    this.#hand.cursor = undefined;
    if (previews) {
      this.#hold({ aim, lifted: this.#hand.lifted });
    } else {
      this.#choose(aim);
    }
  }

  /** @param {string | undefined} aim */
  #choose(aim) {
    const { lifted, cursor } = this.#hand;
    if (aim && isLift(aim)) {
      this.#hold({ cursor, lifted: lifted ? undefined : partsOf(aim).from });
    } else {
      this.#hold({ cursor: cursor && this.#ownSquare() });
      this.play(aim);
    }
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { lifted, cursor = this.#ownSquare() } = this.#hand;
    if (
      !cursor ||
      this.#offer.glowing === undefined ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey
    ) {
      return;
    }
    const next = moveCursor(cursor, event.key, this.#offer.turns ?? 0);
    if (next) {
      this.#hold({ cursor: next, lifted, aim: aimFor(next, this.#choices()) });
    } else if (['Enter', ' '].includes(event.key)) {
      if (this.#hand.aim) {
        this.#choose(this.#hand.aim);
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
    const { aim, lifted, cursor } = this.#hand;
    const { names, position, premove, caption = '' } = this.#offer;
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
    const { aim, lifted, cursor } = this.#hand;
    const delays = aim ? this.#offer.effects?.[aim] : undefined;
    this.#board.draw({ ...this.#offer, preview: aim, delays, lifted, cursor });
    this.surface.classList.toggle('aiming', aim !== undefined);
    const text = this.#captionText(delays);
    if (this.#caption.textContent !== text) {
      this.#caption.textContent = text;
    }
  }
}
