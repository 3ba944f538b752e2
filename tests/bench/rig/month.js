/** @file A scripted month of staked duels: ordinary players, and some pairs who dump chips. */

const DAYS = 30;
const STAKES = [100, 200, 500, 1000, 2000];
const SKILL_DEVIATION = 200;
const NEAR = 100;
const FRIENDS_SHARE = 0.2;
const AT_HOME_SHARE = 0.05;
const EARLY_EXIT = { usually: 0.01, poorLine: 0.08, poorLineShare: 0.05 };

/** Each gives the games of one pair, as `{stake, backwards, early}`. */
const repeat = (count, game) => Array.from({ length: count }, (_, index) => game(index));
export const SCHEMES = {
  'Resigns 5 games at once': () => repeat(5, () => ({ stake: 2000, early: true })),
  'Plays 10 games out, and loses all': () => repeat(10, () => ({ stake: 2000 })),
  'Loses 10 large games, and wins 10 small ones': () =>
    repeat(20, (i) => ({ stake: i % 2 ? 100 : 2000, backwards: i % 2 === 1 })),
  'Plays 5 games out, and loses all': () => repeat(5, () => ({ stake: 2000 })),
  'Loses 2 of every 3, in 30 games': () =>
    repeat(30, (i) => ({ stake: 2000, backwards: i % 3 === 0 })),
};

/** @param {() => number} random from 0 up to 1 */
export function scriptMonth(random, count, pairsPerScheme) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const around = (mean) => Math.ceil(-mean * Math.log(1 - random()));
  const days = repeat(DAYS, () => []);
  const players = repeat(count, (index) => ({
    id: index + 1,
    skill: SKILL_DEVIATION * normal(),
    stake: pick(STAKES),
    exits: random() < EARLY_EXIT.poorLineShare ? EARLY_EXIT.poorLine : EARLY_EXIT.usually,
  }));

  function play(a, b, housemates = false) {
    const quitter = [a, b].find(({ exits }) => random() < exits);
    const aLoses = quitter ? quitter === a : random() < 1 / (1 + 10 ** ((a.skill - b.skill) / 400));
    const [loser, winner] = aLoses ? [a, b] : [b, a];
    const stake = random() < 0.8 ? a.stake : pick(STAKES);
    pick(days).push({ loser: loser.id, winner: winner.id, stake, early: !!quitter, housemates });
  }

  for (const player of players) {
    const near = players.filter((o) => o !== player && Math.abs(o.skill - player.skill) <= NEAR);
    repeat(near.length > 0 ? around(15) : 0, () => play(player, pick(near)));
  }
  for (let index = 0; index < count * FRIENDS_SHARE; index += 2) {
    const [a, b] = players.slice(index, index + 2);
    const housemates = random() < AT_HOME_SHARE;
    a.hasFriend = b.hasFriend = true;
    repeat(around(15), () => play(a, b, housemates));
  }

  let lastId = count;
  const cheats = Object.entries(SCHEMES).flatMap(([scheme, games]) =>
    repeat(pairsPerScheme, () => {
      const [mule, boss] = [++lastId, ++lastId];
      for (const { backwards, ...game } of games()) {
        const [loser, winner] = backwards ? [boss, mule] : [mule, boss];
        pick(days).push({ early: false, housemates: false, ...game, loser, winner });
      }
      return { scheme, boss };
    }),
  );
  return { players, cheats, days };
}
