/** @file The installed program, and what it says before it does any work. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { output } from '../support/child.js';
import { Cluster, scratchFolder } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { assertInstalled } from '../support/installed.js';
import { barricade, launch } from '../support/program.js';

test('cmake --install gives a program that runs the demo', async (t) => {
  const prefix = scratchFolder();
  await output('cmake', ['--install', path.dirname(process.env.BARRICADE), '--prefix', prefix]);
  await assertInstalled(t, prefix);
});

test('every command takes --help and --version, and refuses an unknown flag', async () => {
  const { stdout: list } = await barricade(['--help']);
  const lines = list.match(/^ {2}\S.*/gm);
  const names = lines.map((line) => line.match(/^ {2}([a-z-]+(?: [a-z-]+)*) {2,}[A-Z]/)?.[1]);
  assert(names.includes('ledger audit') && names.every(Boolean), list);

  for (const name of names) {
    const words = name.split(' ');
    const [help, version, wrong] = await Promise.all(
      ['--help', '--version', '--no-such-flag'].map((flag) => barricade([...words, flag])),
    );
    assert.deepEqual([help.code, help.stderr], [0, ''], name);
    assert(help.stdout.startsWith(`Usage: barricade ${name} `), help.stdout);
    assert.match(version.stdout, /^barricade \d+\.\d+\.\d+( \(\S+\))?\n$/);
    assert.equal(wrong.code, 2, name);
  }
});

test('a mistyped variable stops start-up', async () => {
  const child = launch(['serve'], { env: { ...process.env, BARRICADE_FEE_BSP: '500' } });
  const { code, stderr } = await child.ended();
  assert.equal(code, 2);
  assert.match(stderr, /unknown variable BARRICADE_FEE_BSP; the nearest is fee-bps/);
});

test('the database URL can come from a file', async () => {
  const database = await Database.create(await Cluster.shared());
  const file = path.join(scratchFolder(), 'database-url');
  fs.writeFileSync(file, `${database.url}\n`);
  assert.equal((await barricade(['migrate', '--database-url-file', file])).code, 0);
  assert.equal(await database.value('select count(*) from transfers'), 0);
});
