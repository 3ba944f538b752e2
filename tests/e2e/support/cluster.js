/** @file A private PostgreSQL on a Unix socket, with fsync on. It is removed when the file ends. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { Child, output } from './child.js';
import { PROGRAM } from './program.js';
import { until } from './wait.js';

const printed = (program, option) => execFileSync(program, [option], { encoding: 'utf8' });
const BIN = process.env.PGBIN || printed('pg_config', '--bindir').trim();
export const POSTGRES_VERSION = Number(printed(`${BIN}/postgres`, '--version').match(/\d+/)[0]);
const SETTINGS = ['listen_addresses=', 'max_connections=200', 'shared_buffers=32MB'];
const REMOVAL = { recursive: true, force: true, maxRetries: 10 };
/** Saves each cluster an initdb and each database its migrations, until the next build. */
const IMAGE = `${PROGRAM}-cluster-${POSTGRES_VERSION}-${process.getuid()}.tar`;

export const TEMPLATE = 'migrated';

// Each cluster and scratch folder cleans up in an exit listener of its own.
process.setMaxListeners(100);

/** The path of one of PostgreSQL's programs. */
export const postgresProgram = (name) => path.join(BIN, name);

/** PostgreSQL refuses to run as root. */
function serverUser() {
  if (process.getuid() !== 0) {
    return {};
  }
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** The environment in which a program's wall clock runs on from `date`, to the second. */
function fakeClockEnvironment(date) {
  const folders = ['/usr/lib', '/usr/lib64', '/usr/local/lib'];
  const library = [...folders, ...fs.readdirSync('/usr/lib').map((name) => `/usr/lib/${name}`)]
    .map((folder) => `${folder}/faketime/libfaketimeMT.so.1`)
    .find((file) => fs.existsSync(file));
  assert(library, 'Install libfaketime, or use ops/test.');
  return {
    ...process.env,
    LD_PRELOAD: library,
    FAKETIME: `@${date.toISOString().slice(0, 19).replace('T', ' ')}`,
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
    NO_FAKE_STAT: '1',
    TZ: 'UTC',
  };
}

/** A new folder that goes when the test file ends. */
export function scratchFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'barricade-e2e-'));
  process.on('exit', () => fs.rmSync(folder, REMOVAL));
  return folder;
}

/** The processes whose parent is `pid`. */
export function childrenOf(pid) {
  const read = (task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8');
  return (fs.readdirSync(`/proc/${pid}/task`).map(read).join(' ').match(/\d+/g) ?? []).map(Number);
}

export class Cluster {
  static #shared;
  /** @type {Child} */
  #server;
  #options;
  #environment = process.env;

  /** The cluster that the tests of one file share. */
  static shared() {
    return (Cluster.#shared ??= Cluster.create());
  }

  /** It has the empty schema in the database TEMPLATE. */
  static async create() {
    const cluster = new Cluster();
    const modified = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const sources = [PROGRAM, postgresProgram('postgres')];
    if (sources.every((source) => modified(source) < modified(IMAGE))) {
      await output('tar', ['-xf', IMAGE, '-C', cluster.folder]);
    } else {
      await cluster.#makeImage();
    }
    await cluster.start();
    return cluster;
  }

  async #makeImage() {
    const locale = ['-E', 'UTF8', '--no-locale'];
    const args = ['-D', this.data, '-U', 'barricade', '-A', 'trust', ...locale];
    await output(postgresProgram('initdb'), args, this.#options);
    await this.start();
    await output(postgresProgram('createdb'), ['--maintenance-db', this.url('postgres'), TEMPLATE]);
    await output(PROGRAM, ['migrate', '--database-url', this.url(TEMPLATE)]);
    await this.stop();
    // Other files may be making it too, and none may see half of one.
    const draft = `${IMAGE}.${path.basename(this.folder)}`;
    await output('tar', ['-cf', draft, '-C', this.folder, 'data']);
    fs.renameSync(draft, IMAGE);
  }

  constructor() {
    this.folder = scratchFolder();
    this.data = path.join(this.folder, 'data');
    this.#options = { ...serverUser(), cwd: this.folder };
    fs.chownSync(this.folder, this.#options.uid ?? -1, this.#options.gid ?? -1);
    process.prependListener('exit', () => this.#abandon());
  }

  /** Unlike a kill, an immediate shutdown gives the shared memory back. */
  #abandon() {
    if (this.running) {
      this.signal('SIGCONT');
      const args = ['stop', '-D', this.data, '-m', 'immediate'];
      execFileSync(postgresProgram('pg_ctl'), args, { ...this.#options, stdio: 'ignore' });
    }
  }

  get running() {
    return this.#server?.process.exitCode === null && this.#server.process.signalCode === null;
  }

  /** All that the server has logged since its last start. */
  get log() {
    return this.#server.stderr;
  }

  url(database) {
    return `postgresql://barricade@/${database}?host=${this.folder}`;
  }

  async start() {
    const args = ['-D', this.data, '-k', this.folder, ...SETTINGS.flatMap((line) => ['-c', line])];
    const options = { ...this.#options, env: this.#environment };
    this.#server = new Child(postgresProgram('postgres'), args, options);
    const { process: server } = this.#server;
    [server, server.stdin, server.stdout, server.stderr].forEach((handle) => handle.unref());
    await until('PostgreSQL to start', () => {
      if (!this.running) {
        throw new Error(String(this.#server));
      }
      return this.log.includes('ready to accept connections');
    });
  }

  /** @param {'fast' | 'immediate' | 'kill'} mode `kill` is SIGKILL to every process */
  async stop(mode = 'fast') {
    if (mode === 'kill') {
      this.signal('SIGKILL');
    } else {
      this.signal('SIGCONT');
      this.#server.signal(mode === 'fast' ? 'SIGINT' : 'SIGQUIT');
    }
    await this.#server.ended();
  }

  async restart(mode) {
    await this.stop(mode);
    await this.start();
  }

  /** Restarts it with a clock that runs on from `date`, as it does after each later start too. */
  restartAt(date) {
    this.#environment = fakeClockEnvironment(date);
    return this.restart();
  }

  /** The postmaster, and then its children. */
  pids() {
    return [this.#server.pid, ...childrenOf(this.#server.pid)];
  }

  /** Signals every process: SIGSTOP freezes the database and SIGCONT thaws it. */
  signal(name) {
    // The postmaster stands still meanwhile, so that it forks nothing behind our back.
    this.#server.signal('SIGSTOP');
    for (const pid of this.pids().reverse()) {
      try {
        process.kill(pid, name);
      } catch (error) {
        if (error.code !== 'ESRCH') {
          throw error;
        }
      }
    }
    if (name !== 'SIGSTOP') {
      this.#server.signal('SIGCONT');
    }
  }
}
