/** @file What the API gives, as far as more than one module needs it. */

/** @import { Position } from '../common/position.js' */

/** @typedef {{stake: number, mode: string, format: string, clock: string}} Terms */
/** @typedef {{pot: number, fee: number, payout: number}} Quote */
/** @typedef {{outcome: string, reason: string, winners: number[]}} Result */

/**
 * @typedef {object} Seat
 * @property {number} seat
 * @property {string} player_id
 * @property {string} username
 * @property {number} [computer]
 * @property {number} [rating]
 * @property {number} [bank_ms]
 * @property {boolean} [connected]
 * @property {number | null} [remaining_ms]
 */

/**
 * @typedef {object} MatchState
 * @property {string} id
 * @property {string} status
 * @property {string} origin
 * @property {string} created_at
 * @property {boolean} rated
 * @property {number} seq
 * @property {number} turn_ms
 * @property {number} reconnect_ms
 * @property {Quote} quote
 * @property {string} [code]
 * @property {string} [invite_url]
 * @property {string} [rematch_of]
 * @property {Seat[]} seats
 * @property {string[]} moves
 * @property {number | null} turn
 * @property {number | null} remaining_ms
 * @property {Position} position null before the start
 * @property {{seat: number, reason: string}[]} [eliminated]
 * @property {Result | null} result
 * @property {number} [forfeited_by]
 * @property {{pot: number, fee: number, payouts: {seat: number, amount: number}[]} | null} settlement
 */

/** @typedef {Terms & MatchState} Match */

/**
 * @typedef {object} Info
 * @property {boolean} sandbox
 * @property {number} stake_min
 * @property {number} stake_max
 * @property {number} fee_bps
 * @property {number} turn_ms
 * @property {number} reconnect_ms
 * @property {{version: string, url: string | null}} terms
 * @property {'provider' | 'sandbox' | null} cashier
 * @property {'provider' | 'sandbox' | null} identity_check
 * @property {string | null} support_url
 * @property {{issuer: string, client_ids: string[]}[]} issuers
 * @property {{format: string, seats: number, modes: string[], staked: boolean}[]} formats
 */

/**
 * @typedef {object} Visit
 * @property {string} id what follows the view's path, if anything
 * @property {Record<string, string | undefined>} query
 * @property {AbortSignal} signal aborted when the view is no longer shown
 */

export {};
