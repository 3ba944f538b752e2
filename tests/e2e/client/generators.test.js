/** @file The OpenAPI document, as a generator of clients reads it. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { scratchFolder } from '../support/cluster.js';
import { OPENAPI_TEXT } from '../support/contract.js';
import { assertCompiles, runTool } from './compile.js';

test("the manual's first example compiles with openapi-typescript's defaults", async () => {
  const folder = scratchFolder();
  fs.writeFileSync(join(folder, 'openapi.json'), OPENAPI_TEXT);
  await runTool('openapi-typescript', ['openapi.json', '-o', 'api.d.ts'], folder);
  await assertCompiles('first-example.mts', folder);
});

test('no field has a `default`, which would make it required: its description says it', () => {
  const found = [];
  JSON.parse(OPENAPI_TEXT, (key, value) => {
    if (key === 'properties') {
      found.push(...Object.keys(value).filter((name) => value[name].default !== undefined));
    }
    return value;
  });
  assert.deepEqual(found, []);
});
