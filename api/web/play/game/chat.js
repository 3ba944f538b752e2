/** @file A match's chat, with muting, blocking and reporting. */
import { get, idempotentPost, messageOf } from '../../common/api.js';
import { button, card, row } from '../../common/components.js';
import { fill, html, refill } from '../../common/dom.js';
import { announce, choice, confirmAction, field, form } from '../../common/form.js';
import { supportLink } from '../account/remedies.js';
import { asyncButton, chips, screenReaderText } from '../components.js';
import { listen } from '../state.js';

/** @import { Game } from './game.js' */

/** @typedef {{id: string, seat: number, username: string, text: string}} Line */

/** @type {Record<string, string>} */
const CHAT_REFUSALS = {
  chat_closed: 'The chat has closed',
  chat_full: 'You have used all your lines',
  silenced: 'Support has silenced you',
  suspended: 'Your account is suspended',
};

/** The part of the lines' box that must show for them to count as read. */
const IN_VIEW = 0.9;

const REPORT_KINDS = { help: 'Outside help', chat: 'What they wrote', block: 'Only block them' };

/**
 * @param {Game} game
 * @param {() => void} done
 */
function reportOrBlock({ id, match, playerId }, done) {
  const others = match.seats.filter((one) => !one.computer && one.player_id !== playerId);
  confirmAction({
    title: 'Report or block',
    summary: 'Our staff read each report. Someone you block is never seated with you again.',
    fields: [
      choice(
        'Player',
        'player_id',
        Object.fromEntries(others.map((one) => [one.player_id, one.username])),
      ),
      chips('What for', 'kind', REPORT_KINDS, 'help'),
      field('What happened, if you like', { name: 'note', maxlength: 500 }),
    ],
    verb: 'Send',
    async act({ kind, player_id, note }) {
      const report = `/v1/matches/${id}/${kind === 'help' ? 'suspicions' : 'chat/report'}`;
      await idempotentPost(kind === 'block' ? `/v1/players/${player_id}/block` : report)({
        player_id,
        note,
      });
      announce(kind === 'block' ? 'They are blocked.' : 'Thank you. Our staff will look at it.');
      done();
    },
  });
}

/**
 * A button that leads to the lines and back, and counts those that came while they were out of view.
 * @param {HTMLElement} list
 * @param {AbortSignal} signal
 */
function chatButton(list, signal) {
  let inView = false;
  let unread = 0;
  const element = button('Chat', () =>
    inView ? scrollTo(0, 0) : list.scrollIntoView({ block: 'center' }),
  );
  element.classList.add('chat-button');

  /** @param {number} more lines from others */
  function count(more) {
    unread = inView ? 0 : unread + more;
    element.classList.toggle('primary', unread > 0);
    const mark = unread > 0 && [` (${unread}`, screenReaderText(' unread'), ')'];
    fill(element, inView ? 'Board' : 'Chat', mark);
  }
  const observer = new IntersectionObserver(
    (entries) => {
      inView = entries[entries.length - 1].intersectionRatio >= IN_VIEW;
      count(0);
    },
    { threshold: IN_VIEW },
  );
  observer.observe(list);
  signal.addEventListener('abort', () => observer.disconnect());
  return { element, count };
}

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function chat(game, signal) {
  const path = `/v1/matches/${game.id}/chat`;
  const list = html('div', { class: 'lines', role: 'log', 'aria-label': 'Messages', tabindex: 0 });
  const input = html('input', { name: 'text', 'aria-label': 'Message', autocomplete: 'off' });
  const tools = row();
  /** @type {Set<string>} */
  const shown = new Set();
  /** @type {Set<string>} also those that a new reading has replaced */
  const counted = new Set();
  const opener = chatButton(list, signal);

  /** @param {Line} line */
  function add({ id, seat, username, text }) {
    if (!shown.has(id)) {
      shown.add(id);
      list.append(
        html('p', { class: `seat-${seat}` }, html('b', {}, username), ' ', html('bdi', {}, text)),
      );
      list.scrollTop = list.scrollHeight;
    }
    if (!counted.has(id) && !game.ownSeats.includes(seat)) {
      counted.add(id);
      opener.count(1);
    }
  }

  async function read() {
    const { lines, muted, hindrance, characters_max } = await get(path);
    shown.clear();
    fill(list);
    lines.forEach(add);
    input.maxLength = characters_max;
    input.disabled = hindrance !== null;
    input.placeholder =
      CHAT_REFUSALS[hindrance] ?? (muted ? 'You have muted the others' : 'Be kind');
    const toggle = () => idempotentPost(`${path}/${muted ? 'unmute' : 'mute'}`)().then(read);
    refill(tools, [muted, hindrance], () => [
      ['silenced', 'suspended'].includes(hindrance) && supportLink('Support'),
      asyncButton(muted ? 'Unmute' : 'Mute', toggle),
      button('Report', () => reportOrBlock(game, refresh)),
    ]);
  }
  // The socket's next welcome tries again.
  const refresh = () => read().catch(() => {});

  /** @param {Record<string, string>} values */
  async function say({ text }) {
    if (text !== '') {
      input.value = '';
      await idempotentPost(path)({ text }).then(add, (error) => {
        input.value ||= text;
        announce(messageOf(error));
      });
    }
  }

  listen(({ type, id, line }) => {
    if (type === 'chat' && id === game.id) {
      add(line);
    } else if (type === 'welcome' || type === 'missed') {
      refresh();
    }
  }, signal);
  refresh();
  const element = card(
    { title: 'Chat', tools },
    list,
    form('with-button', say, input, html('button', {}, 'Send')),
    opener.element,
  );
  element.classList.add('chat');
  return element;
}
