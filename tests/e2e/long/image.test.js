/**
 * @file ops/deploy/Dockerfile, built by Buildah on a bare Debian 12 from debootstrap, and run as an
 * engine would run it. It needs root, and the Debian mirror that apt uses, but no engine or registry.
 */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';

import { projectPath } from '../operations/scrape.js';
import { Child, output } from '../support/child.js';
import { childrenOf, Cluster, scratchFolder } from '../support/cluster.js';
import { asServeRole, Database, SERVE_ROLE } from '../support/database.js';
import { reservePort } from '../support/port.js';
import { listening } from '../support/program.js';

const SLOW = { patienceMs: 1_800_000 };
/** Kept between runs. Remove it for a newer one. */
const BASE = projectPath('build/debian-12.tar');

async function makeBase() {
  const format = ['--format', '$(REPO_URI)', 'Label: Debian'];
  const [mirror] = (await output('apt-get', ['indextargets', ...format])).split('\n');
  const folder = scratchFolder();
  fs.chmodSync(folder, 0o755);
  await output('debootstrap', ['--variant=minbase', 'bookworm', folder, mirror], SLOW);
  await output('tar', ['-cf', `${BASE}.draft`, '-C', folder, '.'], SLOW);
  fs.renameSync(`${BASE}.draft`, BASE);
}

describe('the image', () => {
  const store = scratchFolder();
  const storage = ['--root', `${store}/root`, '--runroot', `${store}/run`, '--storage-driver=vfs'];
  const buildah = async (...args) => (await output('buildah', [...storage, ...args], SLOW)).trim();
  const started = [];
  let config, root, cluster;

  before(async () => {
    assert.equal(process.getuid(), 0, 'debootstrap and chroot need root');
    await (fs.existsSync(BASE) || makeBase());
    const bare = await buildah('from', 'scratch');
    await buildah('add', bare, BASE, '/');
    await buildah('commit', '--rm', bare, 'debian:12');
    await buildah('tag', 'debian:12', 'debian:12-slim');
    await buildah(
      ...['build', '--isolation=chroot', '--pull-never', '--format=docker', '--tag=barricade'],
      ...['--file', projectPath('ops/deploy/Dockerfile'), projectPath('')],
    );
    ({ config } = JSON.parse(await buildah('inspect', 'barricade')).Docker);
    root = await buildah('mount', await buildah('from', '--pull-never', 'barricade'));
    cluster = await Cluster.shared();
    fs.chmodSync(cluster.folder, 0o755);
    fs.mkdirSync(path.join(root, cluster.folder));
  });
  after(() => started.forEach((child) => child.signal('SIGKILL')));

  /** Starts a command as process 1, in the read-only image, with its user and its variables. */
  function start(command, variables = {}) {
    const script = `mount --bind -o ro "$1" "$1" && mount -t proc proc "$1/proc" && mount --rbind /dev "$1/dev" &&
                    mount --bind "$2" "$1$2" && shift 2 && exec "$@"`;
    const child = new Child('unshare', [
      ...['--mount', '--pid', '--kill-child', 'sh', '-c', script, 'sh', root, cluster.folder],
      ...['chroot', `--userspec=${config.User}`, root, 'env', '-i', ...config.Env],
      ...Object.entries(variables).map(([name, value]) => `${name}=${value}`),
      ...command,
    ]);
    started.push(child);
    return child;
  }

  const run = (args, variables) => start([...config.Entrypoint, ...args], variables);
  const stop = (child) => process.kill(childrenOf(child.pid)[0], 'SIGTERM');

  async function outputOf(child) {
    assert.equal((await child.ended()).code, 0, String(child));
    return child.stdout;
  }

  it('migrates, serves a staked match, is healthy meanwhile, and hands over on SIGTERM', async () => {
    const database = await Database.create(cluster);
    const owner = { BARRICADE_DATABASE_URL: database.url };
    await outputOf(run(['migrate', '--serve-role', SERVE_ROLE], owner));

    // It shares the host's network, so it gets free ports on loopback in place of its own.
    const variables = {
      BARRICADE_DATABASE_URL: asServeRole(database.url),
      BARRICADE_SANDBOX: 'on',
      BARRICADE_LISTEN: `127.0.0.1:${await reservePort()}`,
      BARRICADE_OPS_LISTEN: `127.0.0.1:${await reservePort()}`,
    };
    const checkHealth = () => start(['sh', '-c', config.Healthcheck.Test[1]], variables);
    const node = run(config.Cmd, variables);
    const { address } = await listening(node);
    await outputOf(checkHealth());
    assert.match(await outputOf(run(['demo', '--url', `http://${address}`])), /Pot 1000, fee 80\./);

    stop(node);
    await outputOf(node);
    assert.match(node.stderr, /handing over/);
    assert.notEqual((await checkHealth().ended()).code, 0);
    assert.match(await outputOf(run(['ledger', 'audit'], owner)), /^Fees +80$/m);
  });

  it('ends a waiting migration on SIGTERM', async () => {
    const database = await Database.migrated(cluster);
    const lock = await database.hold('lock schema_migrations');
    const migration = run(['migrate'], { BARRICADE_DATABASE_URL: database.url });
    await database.blocked();
    stop(migration);
    assert.equal((await migration.ended()).code, 128 + 15, String(migration));
    await lock.release();
  });

  it('listens on every address of its container, at the ports that it exposes', () => {
    const ports = config.Env.flatMap((line) => line.match(/LISTEN=0\.0\.0\.0:(\d+)$/)?.[1] ?? []);
    assert.deepEqual(Object.keys(config.ExposedPorts), ['8080/tcp', '9464/tcp']);
    assert.deepEqual(ports, ['8080', '9464']);
  });

  it('runs as a user who is not root, and can read the settings', async () => {
    const script = 'id -un && id -u && test -r /etc/barricade/barricade.conf';
    assert.equal(await outputOf(start(['sh', '-c', script])), 'barricade\n10001\n');
  });

  it('has the certificate authorities, and no compiler, source or database server', () => {
    const has = (file) => fs.existsSync(path.join(root, file));
    assert(has('etc/ssl/certs/ca-certificates.crt'));
    assert.deepEqual(['usr/bin/gcc', 'src', 'usr/lib/postgresql'].filter(has), []);
  });
});
