/** @file Staff members, made by the command. They make their calls as a Player does. */
import assert from 'node:assert/strict';

import { Player } from '../support/player.js';
import { barricade } from '../support/program.js';

let staffCount = 0;

/** Runs `barricade staff ARGS` on a sandbox's database. */
export const staffCommand = ({ database }, ...args) =>
  barricade(['staff', ...args, '--database-url', database.url]);

export async function addStaff(sandbox, role, ...options) {
  const name = `${role}.${++staffCount}`;
  const added = await staffCommand(sandbox, 'add', name, '--role', role, ...options);
  assert.equal(added.code, 0, added.stderr);
  return Object.assign(new Player(), { name, node: sandbox.node, token: added.stdout.trim() });
}
