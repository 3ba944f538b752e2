/** @file The ops page: it polls the overview, hands it to each part, and says how fresh it is. */
import { button, notice, row } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { replaceQuery } from '../../common/route.js';
import { declareIncident, restartStaking, stopStaking } from './actions.js';
import { chartsCard } from './charts.js';
import { incidentsCard, openInterventionsCard } from './incidents.js';
import { timeOfDay } from './labels.js';
import { poll, redrawer } from './live.js';
import { matchesCard, PAGE_SIZE } from './matches.js';
import { nodesCard, settlementsCard, summary } from './summary.js';

/** @import { Query } from '../../common/route.js' */
/** @import { Overview } from './types.js' */

const REST_MS = 1000;
const TICK_MS = 100;
const STALE_MS = 6000;

/** @typedef {{mode: 'loading' | 'live' | 'frozen' | 'stale', at?: string, why?: string}} Freshness */

/** @param {Freshness} freshness */
function drawFreshness({ mode, at, why }) {
  const since = at && `What you see is from ${timeOfDay(at)} UTC, and the countdowns stand still.`;
  if (mode === 'stale') {
    return notice(
      'bad',
      at ? 'This page is out of date.' : 'This could not be loaded.',
      [since, why, 'It keeps trying.'].filter(Boolean).join(' '),
    );
  }
  return mode === 'frozen' && notice('plain', 'This page is frozen, and play goes on.', since);
}

/** @param {import('../shell/app.js').Visit} visit */
export function operations({ member, query, signal }) {
  const acts = member.role === 'ops';
  /** @type {Overview | undefined} */
  let latest;
  let arrivedAt = performance.now();
  /** @type {string | undefined} why the last request failed */
  let failure;
  let frozen = false;
  const wanted = () => !frozen;

  const note = (/** @type {Query} */ changes) => replaceQuery(Object.assign(query, changes));
  function change(/** @type {Query} */ changes) {
    note(changes);
    read();
  }

  const matches = matchesCard({ query, change, acts });
  const [head, interventions] = [summary(), openInterventionsCard(acts && member.name)];
  const [settlements, nodes, incidents] = [settlementsCard(), nodesCard(acts), incidentsCard()];
  const charts = chartsCard({ query, note, wanted, signal });
  const body = html(
    'div',
    { class: 'stack readings', 'aria-busy': 'true' },
    [head.element, interventions.element],
    html('div', { class: 'feeds' }, matches.element, settlements.element),
    [charts.element, nodes.element, incidents.element],
  );

  const pulse = html('span', { class: 'pulse' });
  const banner = html('div', { class: 'freshness' });
  const staking = html('span');
  const freeze = button('Freeze', () => {
    frozen = !frozen;
    freeze.textContent = frozen ? 'Go live' : 'Freeze';
    if (!frozen) {
      read();
      charts.read();
    }
  });
  const showBanner = redrawer(banner, drawFreshness);
  const showPulse = redrawer(pulse, (/** @type {string} */ text) => text);
  const showStaking = redrawer(
    staking,
    (/** @type {boolean} */ stopped) => acts && (stopped ? restartStaking() : stopStaking()),
  );
  const tools = row(freeze, staking, acts && declareIncident(() => latest?.nodes ?? []));
  const page = html(
    'div',
    { class: 'stack ops' },
    html('div', { class: 'card-head' }, pulse, tools),
    banner,
    body,
  );

  function tick() {
    const ageMs = performance.now() - arrivedAt;
    const why = failure ?? (ageMs > STALE_MS ? 'The server has not answered.' : undefined);
    const mode = frozen ? 'frozen' : why ? 'stale' : latest ? 'live' : 'loading';
    const at = latest?.at;
    page.dataset.mode = mode;
    showBanner(mode === 'live' ? { mode } : { mode, at, why: frozen ? undefined : why });
    showPulse(
      {
        loading: 'Loading…',
        live: `Live at ${timeOfDay(at ?? '')} UTC`,
        frozen: 'Frozen',
        stale: 'Not live',
      }[mode],
    );
    if (mode === 'live') {
      matches.tick(ageMs);
    }
  }

  /** @param {Overview} overview */
  function show(overview) {
    [latest, arrivedAt, failure] = [overview, performance.now(), undefined];
    showStaking(overview.staking_paused !== null);
    [head, interventions, matches, settlements, nodes, incidents].forEach((part) =>
      part.show(overview),
    );
    matches.tick(0);
    body.removeAttribute('aria-busy');
    tick();
  }

  const read = poll({
    path: '/v1/staff/overview',
    query: () => {
      const { status, stakes, node, find, offset } = query;
      return { status, stakes, node, find, offset, limit: String(PAGE_SIZE) };
    },
    restMs: REST_MS,
    wanted,
    show,
    fail: (why) => {
      failure = why;
      body.removeAttribute('aria-busy');
    },
    signal,
  });
  const ticker = setInterval(tick, TICK_MS);
  signal.addEventListener('abort', () => clearInterval(ticker));
  return page;
}
