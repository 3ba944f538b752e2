/** @file Child processes, with their output kept. None outlives the test file. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter } from 'node:events';

import { onChange } from './wait.js';

const running = new Set();

process.on('exit', () => running.forEach((child) => child.signal('SIGKILL')));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => process.exit(1));
}

export class Child extends EventEmitter {
  stdout = '';
  stderr = '';
  /** @type {{code: number | null, signal: string | null} | null} */
  ending = null;

  /** @param {import('node:child_process').SpawnOptions} [options] */
  constructor(program, args, options = {}) {
    super();
    this.name = [program, ...args].join(' ');
    this.process = spawn(program, args, options);
    this.pid = this.process.pid;
    running.add(this);
    for (const stream of ['stdout', 'stderr']) {
      this.process[stream].setEncoding('utf8').on('data', (text) => {
        this[stream] += text;
        this.emit('change');
      });
    }
    // A child may end without reading its input; its exit code tells the story.
    this.process.stdin.on('error', () => {});
    this.process.on('error', (error) => (this.stderr += error.message));
    this.process.on('close', (code, signal) => {
      running.delete(this);
      this.ending = { code, signal };
      this.emit('change');
    });
  }

  toString() {
    return `${this.name}\n${this.stdout}\n${this.stderr}`;
  }

  signal(name) {
    this.process.kill(name);
  }

  /** Waits until standard output matches `pattern`, and returns the match. */
  printed(pattern) {
    const describe = () => `${pattern} from ${this}`;
    return onChange(this, describe, () => {
      const found = this.stdout.match(pattern);
      assert(found || !this.ending, `Ended before ${describe()}`);
      return found;
    });
  }

  /** Waits for the end, and returns `{code, signal, stdout, stderr}`. */
  async ended(patienceMs) {
    const describe = () => `the end of ${this}`;
    await onChange(this, describe, () => this.ending, patienceMs);
    return { ...this.ending, stdout: this.stdout, stderr: this.stderr };
  }
}

/** Runs a program that must succeed, and returns its standard output. */
export async function output(program, args, { patienceMs, ...options } = {}) {
  const child = new Child(program, args, options);
  child.process.stdin.end();
  assert.equal((await child.ended(patienceMs)).code, 0, String(child));
  return child.stdout;
}
