/** @file Every match makes its last move in the same second, so all turns expire in one second. */
import { drive } from '../rig/drive.js';
import { startBarricade } from '../rig/servers.js';
import * as out from '../rig/terminal.js';

const TURN_S = 6;
const PAYING_S = 3;

const options = out.readOptions({ matches: [5000, 'turns that expire'], ...out.SERVER_OPTIONS });
const { matches } = options;

out.printMachine();
const server = await startBarricade([`--turn-ms=${TURN_S * 1000}`, ...out.settingsOf(options)]);
const plan = { matches, rate: matches, expire: matches, 'warm-up': 0, seconds: 1 };
const run = await drive(server, plan, options);
const paid = await server.database.value("select count(*) from transactions where kind = 'payout'");
await server.stop();

out.targetHeading();
out.target('Payouts in the ledger', paid, 'at least', matches);
out.target('Turns that ended early', run.errors.early_timeouts, 'at most', 0);
out.row('First deadline to last deadline, s', run.deadlines_ms / 1000, '', '');
out.target('First deadline to last payout told, s', run.all_paid_ms / 1000, 'at most', PAYING_S);
out.row('Longest wait from a deadline to its payout, s', run.expiry_ms.max / 1000, '', '');
