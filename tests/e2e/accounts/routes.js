/** @file What the program says that it serves: the output of `barricade routes`. */
import assert from 'node:assert/strict';

import { barricade } from '../support/program.js';

export const ROLES = ['finance', 'auditor', 'ops', 'support'];

const { code, stdout, stderr } = await barricade(['routes']);
assert.equal(code, 0, stderr);
const served = JSON.parse(stdout);

/** @type {{method: string, path: string, access: string[]}[]} */
export const ROUTES = served.routes;
/** @type {string[]} The types of message that a client can send over the socket. */
export const MESSAGES = served.messages;
/** @type {string[]} The codes of problems. */
export const CODES = served.codes;
/** @type {string[]} The codes of reasons for which a player is not eligible. */
export const REASONS = served.reasons;
