/** @file Trying out an installed copy of the program. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';

import { Child, output } from './child.js';
import { scratchFolder } from './cluster.js';
import { NO_INCIDENTS } from './node.js';
import { flags, listening } from './program.js';

/** Asserts that the copy under `prefix` is whole, and runs `dev`, `demo` and the audit. */
export async function assertInstalled(t, prefix) {
  for (const file of [
    'lib/systemd/system/barricade.service',
    'lib/systemd/system/barricade-audit.service',
    'lib/systemd/system/barricade-audit.timer',
    'share/barricade/barricade.conf',
    'share/barricade/grafana-dashboard.json',
    'share/barricade/haproxy.cfg',
    'share/doc/barricade/docs/installing.md',
  ]) {
    assert(fs.existsSync(path.join(prefix, file)), file);
  }

  const cwd = scratchFolder();
  fs.chmodSync(cwd, 0o755);
  const program = path.join(prefix, 'bin/barricade');
  const dev = new Child(program, ['dev', ...flags({ ...NO_INCIDENTS, dir: 'dev' })], { cwd });
  t.after(() => dev.signal('SIGKILL'));
  const url = `http://${(await listening(dev)).address}`;
  assert.match(await output(program, ['demo', '--url', url], { cwd }), /Pot 1000, fee 80\./);
  assert.match(await output(program, ['ledger', 'audit', '--dir', 'dev'], { cwd }), /^Fees +80$/m);
  assert.match(await (await fetch(`${url}/staff/`)).text(), /<html/);
  dev.signal('SIGTERM');
  assert.equal((await dev.ended()).code, 0, String(dev));
}
