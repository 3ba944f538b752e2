/** @file What the support routes give. api/openapi.json says which entry has which field. */

/**
 * @typedef {object} Player
 * @property {string} id
 * @property {string} username
 * @property {number} [computer]
 * @property {boolean} suspended
 * @property {boolean} closed
 * @property {string | null} match_id
 */

/**
 * @typedef {object} Match
 * @property {string} id
 * @property {string} status
 * @property {number} stake
 * @property {string} created_at
 * @property {string} mode
 * @property {string} format
 * @property {string} clock
 * @property {number | null} forfeited_by
 * @property {Player[]} players
 * @property {{outcome: string, reason: string, winners: number[]} | null} result
 */

/** @typedef {{at: string, kind: string} & Record<string, any>} Entry */

/**
 * @typedef {Match & {now: string, turn_ms: number, reconnect_ms: number, entries: Entry[]}} Timeline
 */

export {};
