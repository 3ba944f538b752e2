/** @file The player's page behind the shipped HAProxy configuration. */
import { describe, it } from 'node:test';

import { freeAddress, startHaproxy } from '../faults/haproxy.js';
import { NOTICE_SILENCE } from '../faults/helpers.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { useBrowser } from './browser.js';
import { seating } from './seating.js';

describe('a page behind HAProxy', () => {
  useBrowser();

  it('is reloaded while the database is away, and goes back to its game by itself', async (t) => {
    const address = await freeAddress();
    const publicUrl = `http://${address}/node/a`;
    const settings = { ...NO_TIMEOUTS, ...NOTICE_SILENCE, 'public-url': publicUrl };
    const sandbox = await Sandbox.start(t, settings, { ownCluster: true });
    const proxy = await startHaproxy(t, address, [sandbox.node, sandbox.node]);
    const duel = await seating(sandbox).duel(t, { stake: 500 }, { node: proxy });
    const { own } = duel;

    await sandbox.cluster.stop();
    await proxy.foundNoneReady();
    await own.page.route('**/v1/info', (route) => route.abort(), { times: 1 });
    const refused = own.page.waitForResponse((reply) => reply.status() === 503);
    await own.page.reload();
    await refused;
    await own.sees('The server is away for a moment');

    await sandbox.cluster.start();
    await own.mayMove();
    await own.move(duel.at('e2'));
    await duel.accepted();
    await own.page.goto('about:blank');
    own.tab.forgetErrors(/status of 503|ERR_FAILED/);
  });
});
