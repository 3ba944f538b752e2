/** @file Seeded choices. Each name is a stream of its own, so timing cannot reorder them. */
import { createHash } from 'node:crypto';

export class Rng {
  #name;
  #draws = 0;

  constructor(...name) {
    this.#name = name.join('/');
  }

  /** A whole number from `least` to `most`. */
  between(least, most) {
    const hash = createHash('sha256').update(`${this.#name}#${this.#draws++}`).digest();
    return least + (hash.readUInt32BE() % (most - least + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  chance(percent) {
    return this.between(1, 100) <= percent;
  }
}
