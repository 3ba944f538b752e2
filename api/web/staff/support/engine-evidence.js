/** @file What the analysis found in a flagged player's games, and how they compare. */
import { aside, button, facts } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { counted, moneyWithCode, signed } from '../../common/money.js';
import { table } from '../../common/table.js';
import { idLink } from '../shell/links.js';
import { replay, stepsOf } from '../shell/replay.js';

/** @import { Match } from './types.js' */

/**
 * @typedef {Record<'positions' | 'matched' | 'hard' | 'hard_matched' | 'mistakes', number>} Counts
 * @typedef {Counts & {games: number}} Totals
 * @typedef {{ply: number, move: string, best: string, loss: number}} HardPosition
 * @typedef {Counts & {match_id: string, mode: string, moves: string[], hard_positions: HardPosition[]}} AnalysedGame
 * @typedef {{games: AnalysedGame[], screens: {player?: Totals, others?: Totals} | null}} EngineEvidence
 * @typedef {Totals & {sign: string, won: number, think_ms: number | null, think_spread: number | null,
 *   rated_games: number, rating_gain: number}} EngineFacts
 */

/**
 * @param {number} part
 * @param {number} whole
 */
const share = (part, whole) =>
  whole > 0 ? `${Math.round((100 * part) / whole)}% (${part} of ${whole})` : 'None';

/** @param {Counts} counts */
const shares = ({ positions, matched, hard, hard_matched, mistakes }) => ({
  "The engine's move": share(matched, positions),
  'The same, in hard positions': share(hard_matched, hard),
  Mistakes: share(mistakes, positions),
});

/** @param {EngineEvidence['screens']} screens */
function comparison(screens) {
  const { player, others } = screens ?? {};
  if (!player || !others) {
    return aside('No other winner has been screened to compare with.');
  }
  const theirs = Object.values(shares(others));
  return table(
    [
      { title: 'By the quick screen', cell: ([name]) => name },
      { title: 'These games', cell: ([, own]) => own },
      { title: `${counted(others.games, 'latest win')} of others`, cell: ([, , other]) => other },
    ],
    Object.entries(shares(player)).map((line, index) => [...line, theirs[index]]),
  );
}

/**
 * Its board is fetched only once it is opened.
 * @param {AnalysedGame} game
 * @param {Match[]} matches
 */
function gameDetails({ match_id, mode, moves, hard_positions, hard, hard_matched }, matches) {
  const { players: seats = [] } = matches.find(({ id }) => id === match_id) ?? {};
  function open() {
    const game = {
      mode,
      format: 'duel',
      names: seats.map(({ username }) => username),
      steps: stepsOf({ seats, moves }),
    };
    const { element, show } = replay({
      game,
      shown: (hard_positions[0]?.ply ?? 0) + 1,
      onStep() {},
    });
    const positions = table(
      [
        {
          title: 'Hard position',
          cell: ({ ply }) => button(`Move ${ply + 1}`, () => show(ply + 1)),
        },
        { title: 'Played', cell: ({ move }) => move },
        { title: 'Our engine', cell: ({ move, best }) => (move === best ? 'The same' : best) },
        {
          title: 'Chance given up',
          kind: 'number',
          cell: ({ loss }) => `${Math.round(100 * loss)}%`,
        },
      ],
      hard_positions,
    );
    details.append(html('div', { class: 'stack' }, idLink(match_id), element, positions));
  }
  const title = `${match_id}: the engine's move in ${hard_matched} of ${counted(hard, 'hard position')}`;
  const details = html('details', {}, html('summary', {}, title));
  details.addEventListener('toggle', open, { once: true });
  return details;
}

/**
 * @param {EngineFacts} found
 * @param {EngineEvidence} evidence
 * @param {Match[]} matches
 */
export function engineEvidence(found, { games, screens }, matches) {
  const { sign, won, think_ms, think_spread, rated_games, rating_gain } = found;
  const seconds = (/** @type {number} */ ms) => `${(ms / 1000).toFixed(1)} s`;
  return [
    html(
      'p',
      {},
      sign === 'same_engine'
        ? "The moves agree with our own engine's far more often than a person's do."
        : 'The moves give up far less than is usual. That fits help in some positions, another engine, or a very strong player.',
    ),
    facts({
      ...shares(found),
      'Thinking time':
        think_ms !== null &&
        `${seconds(think_ms)} ± ${seconds(think_ms * (think_spread ?? 0))} a move`,
      Rating: rated_games > 0 && `${signed(rating_gain)} in ${counted(rated_games, 'game')}`,
      Won: moneyWithCode(won),
    }),
    comparison(screens),
    ...games.map((game) => gameDetails(game, matches)),
  ];
}
