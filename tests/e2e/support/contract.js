/**
 * @file Holds replies and socket messages to the OpenAPI document. The published schemas allow
 * new fields. These copies do not, so that nothing is sent without being documented.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

/** Runs the build's own step, since the program under test may have no build folder. */
function joinOpenapi() {
  const script = fileURLToPath(new URL('../../../ops/cmake/openapi.cmake', import.meta.url));
  const folder = fs.mkdtempSync(join(os.tmpdir(), 'barricade-openapi-'));
  const output = join(folder, 'openapi.json');
  try {
    execFileSync('cmake', [`-DOUTPUT=${output}`, '-P', script]);
    return fs.readFileSync(output, 'utf8');
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

export const OPENAPI_TEXT = joinOpenapi();

const closeObjects = (key, value) =>
  value?.type === 'object' && value.properties ? { ...value, additionalProperties: false } : value;

const openapi = JSON.parse(OPENAPI_TEXT, closeObjects);
const ajv = addFormats(new Ajv({ strict: false, allErrors: true })).addSchema(openapi, 'openapi');

/** Headers that any HTTP server sends, and those that this one puts on every reply. */
const PLAIN_HEADERS =
  /^(date|connection|content-(type|length)|cache-control|x-content-type-options|x-request-id|vary)$/;

const escape = (key) => key.replaceAll('~', '~0').replaceAll('/', '~1');

function at(pointer) {
  const keys = pointer.split('/').slice(1);
  return keys.reduce((node, key) => node?.[key.replaceAll('~1', '/')], openapi);
}

const follow = (pointer) => at(pointer)?.$ref ?? pointer;

/** Asserts that `value` fits the schema at a pointer such as '#/components/schemas/Match'. */
export function checkSchema(pointer, value, what = pointer) {
  const validate = ajv.getSchema(`openapi${encodeURI(pointer)}`);
  if (!validate(value)) {
    assert.fail(`${what} ${JSON.stringify(value)} breaks ${JSON.stringify(validate.errors)}`);
  }
}

function responsePointer(method, path, status) {
  const fits = (route) => new RegExp(`^${route.replace(/\{\w+\}/, '[^/]+')}$`).test(path);
  const route = Object.keys(openapi.paths).find(fits);
  const verb = method === 'HEAD' ? 'get' : method.toLowerCase();
  if (route === undefined) {
    return status === 404 ? '#/components/responses/NotFound' : undefined;
  }
  if (openapi.paths[route][verb] === undefined) {
    return status === 405 ? '#/components/responses/MethodNotAllowed' : undefined;
  }
  return follow(`#/paths/${escape(route)}/${verb}/responses/${status}`);
}

/** Asserts that a reply's status, headers, content type and body are as documented. */
export function checkReply(method, target, { status, headers, body }) {
  const what = `${method} ${target}: ${status}`;
  const pointer = responsePointer(method, target.split('?')[0], status);
  const response = pointer && at(pointer);
  assert(response, `${what} is not documented: ${JSON.stringify(body)}`);

  const documented = Object.keys(response.headers ?? {});
  for (const name of documented) {
    const { required } = at(follow(`${pointer}/headers/${name}`));
    assert(!required || name.toLowerCase() in headers, `${what} lacks the header ${name}`);
  }
  for (const name of Object.keys(headers).filter((name) => !PLAIN_HEADERS.test(name))) {
    const known = documented.some((other) => other.toLowerCase() === name);
    assert(known, `${what} has the undocumented header ${name}`);
  }

  const type = headers['content-type'];
  assert(response.content[type], `${what} has the undocumented type ${type}`);
  if (method !== 'HEAD') {
    checkSchema(`${pointer}/content/${escape(type)}/schema`, body, what);
    assert(status < 400 || body.status === status, `${what} states the status ${body.status}`);
  }
}

/** @param {'ClientMessage' | 'ServerMessage'} union */
export function checkMessage(union, message) {
  const pointer = openapi.components.schemas[union].discriminator.mapping[message.type];
  assert(pointer, `${JSON.stringify(message)} is no ${union}`);
  checkSchema(pointer, message);
}
