/** @file The build step that joins api/openapi/, run on a copy with one more file. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { projectPath } from '../operations/scrape.js';
import { scratchFolder } from '../support/cluster.js';

const SCRIPT = 'ops/cmake/openapi.cmake';

const pretty = (value) => JSON.stringify(value, null, 2);
const withSchema = (name, schema) => pretty({ components: { schemas: { [name]: schema } } });

function joinWith(text) {
  const cwd = scratchFolder();
  for (const name of [SCRIPT, 'api/openapi']) {
    fs.cpSync(projectPath(name), path.join(cwd, name), { recursive: true });
  }
  fs.writeFileSync(path.join(cwd, 'api/openapi/extra.json'), text);
  const output = path.join(cwd, 'joined.json');
  const { status, stderr } = spawnSync('cmake', [`-DOUTPUT=${output}`, '-P', SCRIPT], { cwd });
  const joined = fs.existsSync(output) ? JSON.parse(fs.readFileSync(output, 'utf8')) : null;
  return { status, message: String(stderr).replace(/\s+/g, ' '), joined };
}

describe('joining the OpenAPI files', () => {
  it('takes in a new file, with its text intact', () => {
    const schema = { description: 'a; [b \\ "c": ${d} é' };
    assert.deepEqual(joinWith(withSchema('Extra', schema)).joined.components.schemas.Extra, schema);
  });

  for (const [what, text, expected] of [
    ['a path that another file has', pretty({ paths: { '/healthz': {} } }), /duplicate key/],
    ['a schema that another file has', withSchema('Id', {}), /duplicate key "Id"/],
    ['a key twice in a schema', withSchema('X', { a: 1, b: 2 }).replace('"b"', '"a"'), /key "a"/],
    ['an unknown section', pretty({ path: { '/new': {} } }), /extra.json must hold only/],
    ['another layout', JSON.stringify({ paths: { '/new': {} } }), /extra.json must hold only/],
    ['broken JSON', withSchema('X', { a: 1 }).replace('1', ''), /Syntax error/],
  ]) {
    it(`fails on ${what}`, () => {
      const { status, message, joined } = joinWith(text);
      assert.deepEqual([status, joined], [1, null]);
      assert.match(message, expected);
    });
  }
});
