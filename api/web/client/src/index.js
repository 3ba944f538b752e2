/** @file What the package exports. */
export { Client } from './client.js';
export { Connection } from './connection.js';
export { newKey } from './platform.js';
export { ApiError, readJson } from './reply.js';

/** @typedef {import('../types/openapi.js').Routes} Routes */
/** @typedef {import('../types/openapi.js').Schemas} Schemas */
/** @typedef {Schemas['Match']} Match */
/** @typedef {Schemas['ClientMessage']} ClientMessage */
/** @typedef {import('./connection.js').Message} Message */
