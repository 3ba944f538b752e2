/** @file What the last commit installs and packages, tried out with its checkout gone. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, describe, it } from 'node:test';

import { Child, output } from '../support/child.js';
import { scratchFolder } from '../support/cluster.js';
import { assertInstalled } from '../support/installed.js';

const REPOSITORY = new URL('../../..', import.meta.url).href;
const BUILD_PATIENCE_MS = 1_200_000;

describe('from a clone that has since been removed', () => {
  const [checkout, prefix, deb, unpacked] = ['checkout', 'prefix', 'barricade.deb', 'unpacked'].map(
    (name) => path.join(scratchFolder(), name),
  );

  before(async () => {
    await output('git', ['clone', '--quiet', REPOSITORY, checkout]);
    const packaging = new Child(path.join(checkout, 'ops/package'), []);
    assert.equal((await packaging.ended(BUILD_PATIENCE_MS)).code, 0, String(packaging));
    const build = path.join(checkout, 'build/package');
    await output('cmake', ['--install', build, '--prefix', prefix]);
    const name = fs.readdirSync(build).find((file) => /^barricade_.*\.deb$/.test(file));
    fs.copyFileSync(path.join(build, name), deb);
    fs.rmSync(checkout, { recursive: true });
    await output('dpkg-deb', ['--extract', deb, unpacked]);
  });

  it('the install runs the demo', (t) => assertInstalled(t, prefix));

  it('the package runs the demo', (t) => assertInstalled(t, path.join(unpacked, 'usr')));

  it('the package depends on each library that its program needs', async () => {
    const field = await output('dpkg-deb', ['--field', deb, 'Depends']);
    const depends = field.split(',').map((entry) => entry.trim().split(' ')[0]);
    const headers = await output('objdump', ['-p', path.join(unpacked, 'usr/bin/barricade')]);
    const libraries = [...headers.matchAll(/NEEDED +(\S+)/g)].map(([, library]) => library);
    assert(libraries.includes('libpq.so.5'), headers);
    for (const library of libraries) {
      const owners = (await output('dpkg-query', ['--search', `*/${library}`])).match(/^[^:]+/gm);
      assert(
        owners.some((owner) => depends.includes(owner)),
        `${library} in ${field}`,
      );
    }
  });

  it('systemd accepts the units, and rates their exposure at 1.5 of 10 or less', async () => {
    const folder = scratchFolder();
    const units = ['barricade.service', 'barricade-audit.service', 'barricade-audit.timer'].map(
      (name) => {
        // systemd looks for the program only in its own few folders.
        const text = fs.readFileSync(path.join(prefix, 'lib/systemd/system', name), 'utf8');
        fs.writeFileSync(
          path.join(folder, name),
          text.replace('ExecStart=', `ExecStart=${prefix}/bin/`),
        );
        return path.join(folder, name);
      },
    );
    const verdict = await new Child('systemd-analyze', ['verify', ...units]).ended();
    assert.deepEqual([verdict.code, verdict.stderr], [0, '']);
    for (const unit of units.filter((name) => name.endsWith('.service'))) {
      await output('systemd-analyze', ['security', '--offline=true', '--threshold=15', unit]);
    }
  });
});
