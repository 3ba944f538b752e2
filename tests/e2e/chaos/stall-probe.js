/** @file Notes when the machine itself holds everyone up, as it may while other tests run. */
import fs from 'node:fs/promises';
import path from 'node:path';

import { scratchFolder } from '../support/cluster.js';
import { sleep } from '../support/wait.js';

const PROBE_EVERY_MS = 50;
/** Under half of any time that makes an incident. */
const STALL_MS = 400;

export class StallProbe {
  /** @type {import('./check.js').Disturbance[]} */
  seen = [];
  #stopped = false;
  #probing = this.#probe();

  /** A sleep and a flush to disk, which share nothing with the server but the machine. */
  async #probe() {
    const file = await fs.open(path.join(scratchFolder(), 'probe'), 'w');
    while (!this.#stopped) {
      const from = Date.now();
      await sleep(PROBE_EVERY_MS);
      await file.write('.', 0);
      await file.datasync();
      if (Date.now() - from > PROBE_EVERY_MS + STALL_MS) {
        this.seen.push({
          kind: 'machine stall',
          causes: ['stall', 'database', 'crash'],
          from,
          to: Date.now(),
        });
      }
    }
    await file.close();
  }

  stop() {
    this.#stopped = true;
    return this.#probing;
  }
}
