/** @file What a phone shows without scrolling, in each state of a game. Names are the longest allowed. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { postOk } from '../accounts/helpers.js';
import { insertPuzzles } from '../social/known-puzzles.js';
import { Match } from '../support/match.js';
import { EVERY_FORMAT_STAKED, NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { useBrowser } from './browser.js';
import { assertInView, onEachScreen, UPRIGHT_PHONE } from './phone-screens.js';
import { PlayerTab } from './player-tab.js';
import { SocketProxy } from './socket-proxy.js';

const BOARD_MIN_PX = 280;

const PLAY_MONEY = 'header .tag';
const MATCH = [PLAY_MONEY, '.surface', '.steps button'];
/** Of several who are away, the panels tell of all but the first. */
const WATCHED = [...MATCH, '.player-panel', '.clock', '.notices > :nth-child(-n + 2)'];
const PLAYED = [...WATCHED, '.near .clock', '.aim-bar > :not([hidden])', '.chat-button'];
const RESULT = [...MATCH, '.notices > :first-child', '.panel .stack :is(button, a, [role=status])'];
const LOBBY = [
  PLAY_MONEY,
  '.pregame :is(h2, .seats, .stakes, .notice, .timer, .code, .with-button, .row > *)',
];

/** Walls that are legal in any order and mode, and far from the one that the tab aims at. */
const WALLS = ['a2h', 'a4h', 'a6h', 'a8h', 'g2h', 'g4h', 'g6h', 'g8h'];
const AIMED = 'd4h';

let named = 0;
const longName = () => `Alexandra_Moreno_${100 + ++named}`;

/** A tab and its scripted rivals, which each state takes one step further. */
class Table {
  proxy = new SocketProxy();
  rivals = [];
  ply = 0;

  constructor(sandbox, terms) {
    Object.assign(this, { sandbox, terms });
  }

  async signIn(t) {
    const prepare = (page) => this.proxy.insert(page);
    const options = { ...UPRIGHT_PHONE, username: longName(), prepare };
    this.own = await PlayerTab.signIn(t, this.sandbox.node, '/arenas', options);
    this.page = this.own.page;
  }

  async host() {
    this.lobby = await this.own.player.host({ stake: 2500, ...this.terms });
    this.id = this.lobby.id;
    await this.own.visit(`/game/${this.id}`);
    await this.own.sees('Free seat');
  }

  async fill() {
    for (let free = this.terms.format ? 3 : 1; free > 0; free--) {
      const rival = await this.sandbox.player({ username: longName() });
      await rival.join(this.lobby);
      await rival.attach(this.id);
      this.rivals.push(rival);
    }
    await this.own.sees('Your connection is');
  }

  async confirm() {
    this.proxy.mend();
    await this.page.locator('.activity .offline').waitFor({ state: 'detached' });
    await this.page.locator('.pregame .primary:not(.delayed)').tap();
    await this.own.sees('You are ready');
  }

  /** Leaves the tab to move. */
  async start() {
    for (const { socket } of this.rivals) {
      await socket.next('ready_check');
      socket.send({ type: 'ready', id: this.id });
    }
    this.seats = (await this.rivals[0].socket.next('started')).seats;
    await this.othersMove();
  }

  async othersMove() {
    const mover = () =>
      this.rivals.find(({ id }) => id === this.seats[this.ply % this.seats.length].player_id);
    for (; mover(); this.ply++) {
      mover().socket.send({ type: 'move', id: this.id, ply: this.ply, move: WALLS[this.ply] });
      await mover().socket.next('moved', { ply: this.ply });
    }
    await this.own.mayMove();
  }

  async move() {
    await this.own.move(WALLS[this.ply]);
    await this.own.hasMoves(++this.ply);
    await this.own.mayMove({ early: true });
  }

  async resign() {
    await this.own.press('Resign');
    await this.own.press('Resign');
    await this.page.locator('dialog').waitFor({ state: 'detached' });
  }

  tell(message) {
    this.proxy.tell({ id: this.id, ...message });
  }
}

/** By name: how a table gets there from the state before, what it then says, and what is in view. */
const STATES = {
  'open lobby': [(table) => table.host(), 'Send this link', LOBBY],
  'ready check': [(table) => table.fill(), 'Ready?', LOBBY],
  'ready check cut off': [({ proxy }) => proxy.cut(), 'Reconnecting', [...LOBBY, '.activity p']],
  ready: [(table) => table.confirm(), 'You are ready', [...LOBBY, '.pregame [role=status]']],
  'your turn': [(table) => table.start(), 'Your move', PLAYED],
  aiming: [({ own }) => own.poke(AIMED), AIMED, [...PLAYED, '.aim-bar .primary']],
  'their turn': [(table) => table.move(), 'to move', PLAYED],
  'low on time': [
    (table) =>
      table.tell({ type: 'resumed', turn: table.ply % table.seats.length, remaining_ms: 9000 }),
    /^0:0\d$/,
    PLAYED,
  ],
  paths: [({ page }) => page.keyboard.press('p'), 'steps', [...PLAYED, '.inventory .aside']],
  premove: [({ own }) => own.play(AIMED), 'will be played', PLAYED],
  'unread chat': [
    ({ rivals, id }) => postOk(rivals[0], `/v1/matches/${id}/chat`, { text: 'Good luck' }),
    'Chat (1',
    PLAYED,
  ],
  'looking back': [({ own }) => own.press('Back one move'), 'Back to the game', PLAYED],
  'opponent away': [
    async ({ own, rivals }) => {
      await own.press('To the last move');
      await Promise.all(rivals.slice(0, 2).map(({ socket }) => socket.close()));
    },
    'away.',
    PLAYED,
  ],
  paused: [
    async (table) => {
      await Promise.all(table.rivals.slice(0, 2).map((rival) => rival.attach(table.id)));
      table.tell({ type: 'paused', cause: 'awaiting_player' });
    },
    'The game is paused',
    PLAYED,
  ],
  'cut off': [({ proxy }) => proxy.cut(), 'Be back within', PLAYED],
  'other tab': [
    async ({ own, proxy, page, id }) => {
      proxy.mend();
      await page.locator('.notices .notice').waitFor({ state: 'detached' });
      await own.player.attach(id);
    },
    'open in another tab',
    [...MATCH, '.notices > *'],
  ],
  'back here': [({ own }) => own.press('Play here'), 'to move', PLAYED],
  eliminated: [(table) => table.resign(), 'You are out', WATCHED],
  result: [
    (table) =>
      table.terms.format === 'four'
        ? table.rivals
            .slice(1)
            .forEach(({ socket }) => socket.send({ type: 'resign', id: table.id }))
        : table.resign(),
    'Paid to you',
    RESULT,
  ],
  'rematch offer': [
    ({ rivals, id }) => postOk(rivals[0], `/v1/matches/${id}/rematch`),
    'Decline',
    RESULT,
  ],
  review: [({ own }) => own.press('To the start'), 'After 0 of', RESULT],
};

const ALL = Object.keys(STATES);
const without = (name) => ALL.filter((one) => one !== name);

/** Each game's terms, and the states that it is looked at in. */
const GAMES = [
  ['duel', { private: true }, without('eliminated')],
  ['four', { format: 'four', clock: '10m' }, ALL],
  ['teams', { format: 'teams' }, ['your turn', 'result']],
  ...['center', 'flag', 'fog'].map((mode) => [mode, { mode }, ['your turn']]),
  ...['hammer', 'shifting'].map((mode) => [
    mode,
    { mode, clock: '10m' },
    ['ready check', 'your turn', 'their turn', 'paths'],
  ]),
];

/** No later state can be reached without these. */
const ON_THE_WAY = ['open lobby', 'ready check', 'ready', 'your turn'];

describe('a phone', () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, ...EVERY_FORMAT_STAKED, 'turn-ms': 500_000 });
  useBrowser();

  const signIn = (t, place) =>
    PlayerTab.signIn(t, sandbox.node, place, { ...UPRIGHT_PHONE, username: longName() });

  async function startedTable(t, terms) {
    const table = new Table(sandbox, terms);
    await table.signIn(t);
    for (const name of ON_THE_WAY) {
      await STATES[name][0](table);
    }
    return table;
  }

  for (const [game, terms, names] of GAMES) {
    it(`shows the board, the clock and what to do next: ${game}`, async (t) => {
      const table = new Table(sandbox, terms);
      await table.signIn(t);
      const { own, page } = table;
      const boards = {};
      async function boardStaysPut({ name }) {
        const box = await own.board.boundingBox();
        assert(box.width >= BOARD_MIN_PX, `the board is ${box.width} px wide at ${name}`);
        assert.deepEqual(box, (boards[name] ??= box));
      }
      for (const name of ALL.filter((one) => names.includes(one) || ON_THE_WAY.includes(one))) {
        const [reach, words, selectors] = STATES[name];
        await reach(table);
        await own.sees(words);
        await own.settled();
        if (names.includes(name)) {
          const look = selectors.includes('.surface') ? boardStaysPut : undefined;
          await assertInView(page, `${game}, ${name}`, selectors, { look });
        }
      }
    });
  }

  it('shows an invitation, a game to watch, puzzles, and a game on one device', async (t) => {
    const own = await signIn(t, '/arenas');
    const host = await sandbox.player({ username: longName() });
    const { code } = await host.host({ stake: 2500, private: true });
    const watched = await sandbox.match({ stake: 500, format: 'four' });
    await insertPuzzles(sandbox.database);
    const { player } = own;
    const go = (place) => () => own.visit(place);
    const search = async () => {
      await own.visit('/');
      await own.page.getByRole('button', { name: /^Free/ }).tap();
      await own.visit(`/game/${watched.id}`);
    };
    const rush = () => own.visit('/rush').then(() => own.press('Start'));
    const solo = async () => {
      const { id } = await player.host({ stake: 0, one_device: true, private: true });
      await own.visit(`/game/${id}`);
    };
    for (const [name, reach, words, selectors] of [
      ['invitation', go(`/invite/${code}`), 'Your stake', LOBBY],
      ['host away', () => own.press('Join'), 'has been called', LOBBY],
      ['left', () => own.press('Leave'), 'Quick match', [PLAY_MONEY]],
      ['spectating', go(`/game/${watched.id}`), 'to move', WATCHED],
      ['spectating in a search', search, 'Finding an opponent', [...WATCHED, '.activity .now p']],
      ['search over', () => own.press('Cancel'), 'to move', ['.surface']],
      ['puzzle', go('/puzzle'), 'Win in', ['.surface', '.aim-bar']],
      ['rush', rush, 'Go!', ['.surface', '.aim-bar', '.timer', '.facts']],
      ['one device', solo, 'to move', WATCHED],
    ]) {
      await reach();
      await own.sees(words);
      await own.settled();
      await assertInView(own.page, name, selectors);
    }
  });

  it('keeps the tabs and "Play money" on the screen, and a search in view', async (t) => {
    const username = longName();
    const played = await Match.start([await sandbox.player({ username }), await sandbox.player()]);
    await played.resign(0);
    const own = await PlayerTab.signIn(t, sandbox.node, '/', { ...UPRIGHT_PHONE, username });
    const player = `/player/${own.player.id}`;
    for (const place of [
      '/watch',
      '/arenas',
      '/leaders',
      '/wallet',
      '/limits',
      '/rules',
      player,
      '/',
    ]) {
      await own.visit(place);
      await assertInView(own.page, `page ${place.split('/')[1] || 'home'}`, [
        PLAY_MONEY,
        '.balance',
        '.missed p',
        'header nav a',
      ]);
    }
    await own.page.getByRole('button', { name: /^Free/ }).tap();
    await own.sees('Finding an opponent');
    await own.page.evaluate(() => globalThis.scrollTo(0, 600));
    await assertInView(own.page, 'searching', ['.now p', '.now button']);
  });

  it("shows a stake's figures, or why it is refused, with the dialog's buttons", async (t) => {
    const own = await signIn(t, '/');
    const always = ['dialog [name=stake]', 'dialog button'];
    await own.press('Find a match');
    await own.page.getByLabel('Stake in').fill('25');
    await own.sees('A win pays');
    await assertInView(own.page, 'stake', ['dialog .stakes', ...always]);
    await own.page.getByLabel('Stake in').fill('150');
    await own.page.locator('dialog .notice').waitFor();
    await assertInView(own.page, 'stake refused', ['dialog .notice', ...always]);
  });

  it('shows a low clock legibly, also on a tablet and a laptop with four seats', async (t) => {
    const table = await startedTable(t, { format: 'four' });
    const { own, page, ply } = table;
    table.tell({ type: 'resumed', turn: ply, remaining_ms: 9000 });
    await page.locator('.near .timer.low').waitFor();
    await own.assertUsable();
    await own.poke(AIMED);
    const screens = [1024, 1366].map((width) => ({ width, height: 660, textPx: 16 }));
    const selectors = ['.surface', '.clock', '.turn', '.aim-bar .primary'];
    await assertInView(page, 'larger', selectors, { screens });
  });

  it('counts unread lines, and keeps the clock in view while they are read', async (t) => {
    const table = await startedTable(t, {});
    const { own, page, rivals, id } = table;
    const opener = page.locator('.chat-button');
    const says = (label) => until(label, async () => (await opener.textContent()) === label);
    const write = (player, text) => postOk(player, `/v1/matches/${id}/chat`, { text });

    await write(own.player, 'Hello');
    await write(rivals[0], 'Hello to you');
    await write(rivals[0], 'Good luck');
    await says('Chat (2 unread)');
    await opener.tap();
    await says('Board');
    await write(rivals[0], 'Your move');
    await own.sees(/_\d+ Your move/);
    await onEachScreen(page, async ({ name, height }) => {
      await page
        .getByRole('log', { name: 'Messages' })
        .evaluate((list) => list.scrollIntoView({ block: 'center' }));
      const { y } = await page.locator('.near .clock').boundingBox();
      assert(y >= 0 && y < height, name);
    });
    await says('Board');
    await opener.tap();
    await says('Chat');

    // A new socket reads all lines again, and only the one that was missed is news.
    await table.proxy.cut();
    await write(rivals[0], 'Are you there?');
    table.proxy.mend();
    await says('Chat (1 unread)');
  });
});
