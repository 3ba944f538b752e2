/** @file Where things are on a tab's board and what it previews, from the drawing alone. */

/** The board as it lies on the screen now. Files and ranks count from 0, and need not be whole. */
export async function measure(own) {
  const [origin, east, north] = await Promise.all(['a1', 'b1', 'a2'].map((at) => own.pointOf(at)));
  const [perFile, perRank] = [east, north].map(({ x, y }) => [x - origin.x, y - origin.y]);
  const lengths = ({ x, y }, [right, down]) =>
    ((x - origin.x) * right + (y - origin.y) * down) / (right ** 2 + down ** 2);
  const placeOf = (pixel) => [lengths(pixel, perFile), lengths(pixel, perRank)];

  function nameOf({ x, y, width, height }) {
    const [file, rank] = placeOf({ x: x + width / 2, y: y + height / 2 });
    const square = 'abcdefghi'[Math.floor(file + 0.25)] + (Math.floor(rank + 0.25) + 1);
    const filesRunAcross = Math.abs(perFile[0]) > Math.abs(perFile[1]);
    const way = width > height === filesRunAcross ? 'h' : 'v';
    return Math.abs(width - height) < 1 ? square : square + way;
  }

  const pixelOf = ([file, rank]) => ({
    x: origin.x + file * perFile[0] + rank * perRank[0],
    y: origin.y + file * perFile[1] + rank * perRank[1],
  });

  return {
    pixelOf,

    /** Taps or clicks at a file and a rank. */
    press(place, options) {
      const { x, y } = pixelOf(place);
      return own.touch ? own.page.touchscreen.tap(x, y) : own.page.mouse.click(x, y, options);
    },

    point(place) {
      const { x, y } = pixelOf(place);
      return own.page.mouse.move(x, y);
    },

    /** The move that is drawn as the `preview` or the `premove`, or '' if none is. */
    async drawn(kind = 'preview') {
      const marks = await own.board.evaluate(
        (surface, name) =>
          [...surface.getElementsByClassName(name)].map((mark) => ({
            leaves: mark.classList.contains('from'),
            ...mark.getBoundingClientRect().toJSON(),
          })),
        kind,
      );
      const move = marks.map(nameOf).join('>');
      return marks.length === 1 && marks[0].leaves ? `x${move}` : move;
    },
  };
}

/** The file and rank of the middle of a square or a wall, or so far from it. */
export function middle(name, east = 0, north = 0) {
  const half = name.length > 2 ? 0.5 : 0;
  return ['abcdefghi'.indexOf(name[0]) + half + east, name[1] - 1 + half + north];
}
