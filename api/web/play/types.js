/** @file What the API gives, as far as more than one module needs it. */

/** @import { Routes, Schemas } from '../client/src/index.js' */
/** @import { Position } from '../common/position.js' */

/** @typedef {{stake: number, mode: string, format: string, clock: string}} Terms */
/** @typedef {Schemas['Quote']} Quote */
/** @typedef {Schemas['Result']} Result */
/** @typedef {Schemas['Seat']} Seat */
/** @typedef {Routes['GET /v1/info']['reply']} Info */

/**
 * Its `position` is null before the start.
 * @typedef {Omit<Schemas['Match'], 'position'> & {position: Position}} Match
 */

/**
 * From the socket, or from one part of the page to the others.
 * @typedef {{type: string} & Record<string, any>} Message
 */

/**
 * @typedef {object} Visit
 * @property {string} id what follows the view's path, if anything
 * @property {Record<string, string | undefined>} query
 * @property {AbortSignal} signal aborted when the view is no longer shown
 */

export {};
