/** @file Seats a tab at a game. `options` are those of `PlayerTab.signIn`, with `node` and `host`. */
import { PlayerTab } from './player-tab.js';

/** @param {import('../support/sandbox.js').Sandbox} sandbox */
export function seating(sandbox) {
  /** Opens a lobby for the tab's player, as a reload would find it. */
  async function sitDown(t, terms, options) {
    const own = await PlayerTab.signIn(t, options?.node ?? sandbox.node, '/arenas', options);
    own.player.node = options?.host ?? own.node;
    own.lobby = await own.player.host({ stake: 0, ...terms });
    await own.visit(`/game/${own.lobby.id}`);
    return own;
  }

  /** A tab in a ready check, which its scripted rival has confirmed. */
  async function readyCheck(t, terms, options) {
    const own = await sitDown(t, terms, options);
    const rival = await sandbox.player({ node: own.player.node });
    const { id } = await rival.join(own.lobby);
    await rival.attach(id);
    await rival.socket.next('ready_check');
    rival.socket.send({ type: 'ready', id });
    const confirm = own.page.locator('.pregame .primary');
    await confirm.waitFor();
    return { own, rival, id, confirm };
  }

  /** A duel of a tab against a scripted rival, with the tab to move. */
  async function duel(t, terms, options) {
    const { own, rival, id, confirm } = await readyCheck(t, terms, options);
    await confirm.click();
    const { seats } = await rival.socket.next('started');
    const first = seats[0].player_id === own.player.id;
    const duelling = {
      own,
      rival,
      id,
      ply: 0,
      /** A square or wall as it would be named if the tab had seat 0. */
      at: (name) => (first ? name : name[0] + ((name[2] ? 9 : 10) - name[1]) + name.slice(2)),
      async reply(move) {
        rival.socket.send({ type: 'move', id, ply: duelling.ply, move: duelling.at(move) });
        await duelling.accepted();
      },
      accepted: async () => (await rival.socket.next('moved', { ply: duelling.ply++ })).move,
    };
    await (first || duelling.reply('a8v'));
    await own.mayMove();
    return duelling;
  }

  return { sitDown, readyCheck, duel };
}
