/** @file Makes up two fog games that differ only in walls which one observer never sees. */

const PLIES = 24;
const TRIES = 6;

/** The ply at which a seat goes out, if one does. */
export const HALF = PLIES / 2;

export const isWall = (move) => move.length === 3;

const WALLS = [...'abcdefgh'].flatMap((file) =>
  [...'12345678'].flatMap((rank) => [`${file}${rank}h`, `${file}${rank}v`]),
);

/** Within two king's steps of one of the wall's four squares. */
const isNear = (square, wall) =>
  [0, 1].every((axis) => {
    const beyond = square.charCodeAt(axis) - wall.charCodeAt(axis);
    return beyond >= -2 && beyond <= 3;
  });

const turned = (wall) => wall.slice(0, 2) + (wall.endsWith('h') ? 'v' : 'h');

/** Whether two walls would share an edge. */
const overlap = (a, b) => {
  const along = a.endsWith('h') ? 0 : 1;
  const apart = (axis) => Math.abs(a.charCodeAt(axis) - b.charCodeAt(axis));
  return a[2] === b[2] && apart(along) <= 1 && apart(1 - along) === 0;
};

export class FogGamePair {
  /** The two lines of play. */
  lines = [[], []];
  /** By ply: who moves, and where the observer's pawn is afterwards, if it is on the board. */
  #plies = [];

  /**
   * @param {import('../support/node.js').Node} node judges moves by the true board
   * @param {import('../support/rng.js').Rng} rng
   * @param {{format: string, observer?: number, quitter?: number}} cast with no observer, any wall
   *   may differ
   */
  static async invent(node, rng, cast) {
    const games = Object.assign(new FogGamePair(), { node, rng }, cast);
    await games.#playFirst();
    await games.#varySecond();
    const [first, second] = games.lines.map((line) => String(line.slice(0, HALF)));
    return first !== second ? games : FogGamePair.invent(node, rng, cast);
  }

  async #judge(moves) {
    const gone = this.quitter !== undefined && moves.length >= HALF;
    const eliminated = gone ? [{ seat: this.quitter, ply: HALF }] : [];
    const body = { mode: 'fog', format: this.format, moves, eliminated };
    return (await this.node.request('POST', '/v1/hints', { body })).body;
  }

  async #playFirst() {
    const [line] = this.lines;
    while (line.length < PLIES) {
      const { turn, position, paths } = await this.#judge(line);
      const { legal_moves: legal, pawns } = position;
      const advances = paths[turn].length > 3 && legal.includes(paths[turn][0]);
      const move = advances && this.rng.chance(45) ? paths[turn][0] : this.rng.pick(legal);
      const walks = turn === this.observer && !isWall(move);
      this.#plies.push({ seat: turn, square: walks ? move : pawns[this.observer] });
      line.push(move);
    }
  }

  /** Whether the observer knows, after `count` moves, of a wall that was placed at `ply`. */
  sees(wall, ply, count = PLIES) {
    const squares = this.#plies.slice(ply, count).flatMap(({ square }) => square ?? []);
    return this.seatAt(ply) === this.observer || squares.some((square) => isNear(square, wall));
  }

  /**
   * Two kinds of change give a place different faults in the two games: turning a wall, and moving
   * it to where it overlaps a place that a seen wall crosses.
   */
  async #varySecond() {
    const [first] = this.lines;
    const seen = first.filter((move, ply) => isWall(move) && this.sees(move, ply));
    let second = first;
    for (const [ply, wall] of first.entries()) {
      if (!isWall(wall) || this.sees(wall, ply)) {
        continue;
      }
      const unseen = WALLS.filter((other) => !this.sees(other, ply));
      const beside = unseen.filter((other) => seen.some((known) => overlap(other, turned(known))));
      const kinds = [[turned(wall)], beside, beside, unseen].filter(({ length }) => length > 0);
      for (let tries = 0; tries < TRIES && second[ply] === wall; tries++) {
        const other = this.rng.pick(this.rng.pick(kinds));
        const line = second.map((move, at) => (at === ply ? other : move));
        second = (await this.#judge(line)).position ? line : second;
      }
    }
    this.lines[1] = second;
  }

  seatAt(ply) {
    return this.#plies[ply].seat;
  }

  /** The walls that both true boards refuse after `count` moves. */
  async refusedAt(count) {
    const [first, second] = await Promise.all(
      this.lines.map((line) => this.#judge(line.slice(0, count))),
    );
    return WALLS.filter((wall) => !(wall in first.effects) && !(wall in second.effects));
  }
}
