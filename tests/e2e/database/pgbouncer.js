/** @file A real PgBouncer in front of a test's database. */
import fs from 'node:fs';
import path from 'node:path';

import { Child } from '../support/child.js';
import { scratchFolder } from '../support/cluster.js';
import { SERVE_ROLE } from '../support/database.js';
import { reservePort } from '../support/port.js';
import { until } from '../support/wait.js';

export class PgBouncer {
  #folder = scratchFolder();

  /** Runs for the length of the test. `settings` are lines of its [pgbouncer] section. */
  static async start(t, { cluster, database }, settings) {
    const bouncer = new PgBouncer();
    Object.assign(bouncer, { cluster, port: await reservePort() });
    bouncer.name = await database.value('select current_database()');
    t.after(() => bouncer.stop());
    await bouncer.start(settings);
    return bouncer;
  }

  url(host = '127.0.0.1') {
    return `postgresql://barricade@${host}:${this.port}/${this.name}`;
  }

  /** Writes a file that it can read, and returns the path. */
  file(name, text) {
    const file = path.join(this.#folder, name);
    fs.writeFileSync(file, text);
    fs.chmodSync(file, 0o644);
    return file;
  }

  async start(settings) {
    const all = {
      listen_addr: '127.0.0.1',
      listen_port: this.port,
      unix_socket_dir: '',
      auth_type: 'trust',
      auth_file: this.file('users', `"barricade" ""\n"${SERVE_ROLE}" ""\n`),
      default_pool_size: 30,
      ...settings,
    };
    const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}`);
    const config = ['[databases]', `* = host=${this.cluster.folder}`, '[pgbouncer]', ...lines];
    // Like PostgreSQL, it refuses to run as root.
    const { uid, gid } = fs.statSync(this.cluster.folder);
    fs.chownSync(this.#folder, uid, gid);
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    const file = this.file('pgbouncer.ini', config.join('\n') + '\n');
    this.child = new Child('pgbouncer', [file], { uid, gid, env });
    // If an earlier hook fails, ours never runs, and it must not keep the file from ending.
    const { process: child } = this.child;
    [child, child.stdin, child.stdout, child.stderr].forEach((handle) => handle.unref());
    await until('PgBouncer to listen', () => {
      if (this.child.ending) {
        throw new Error(String(this.child));
      }
      return this.child.stderr.includes('process up');
    });
  }

  stop() {
    this.child.signal('SIGKILL');
    return this.child.ended();
  }
}
