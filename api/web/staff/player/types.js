/** @file A player's file. api/openapi/player-file.json describes each field. */

/** @import { Proposal } from '../finance/proposals.js' */
/** @import { Withdrawal } from '../finance/withdrawals.js' */
/** @import { Flag } from '../support/flags.js' */
/** @import { Player } from '../support/types.js' */

/** @typedef {{at: string, by: string, reason: string}} Decision */

/**
 * @typedef {object} Chargeback
 * @property {string} reference
 * @property {string} deposit_reference
 * @property {number} amount
 * @property {string} received_at
 * @property {number} reversed how much of it
 * @property {string | null} blocks
 */

/**
 * @typedef {object} Deposit
 * @property {string} id
 * @property {string} reference
 * @property {number} amount
 * @property {string} received_at
 * @property {string | null} cause
 * @property {number} in_suspense
 * @property {number} refunded
 * @property {Chargeback[]} chargebacks
 * @property {{id: string, amount: number, status: string}[]} refund_orders
 */

/**
 * @typedef {object} Budget
 * @property {number | null} limit
 * @property {number | null} used
 * @property {{limit: number | null, from: string} | null} pending
 */

/**
 * @typedef {object} File
 * @property {string} id
 * @property {string} username which the page fills in once it has been erased
 * @property {string} created_at
 * @property {string | null} closed_at
 * @property {string | null} terms_version
 * @property {boolean} verified
 * @property {string | null} birth_date
 * @property {number | null} age
 * @property {string | null} region
 * @property {string | null} verification_at
 * @property {string | null} self_excluded_until
 * @property {string | null} cooling_off_until
 * @property {string | null} silenced_until
 * @property {boolean} suspended
 * @property {string | null} match_id
 * @property {string[]} blocks
 * @property {Record<'verification' | 'suspension' | 'self_exclusion' | 'silence', Decision | null>} decisions
 * @property {{count: number, amount: number, items: Chargeback[]} | null} chargeback_block
 * @property {{player: Player, available: number, owed: number}[]} other_accounts
 * @property {Record<string, Budget>} budgets
 * @property {Flag[]} flags
 * @property {Record<'available' | 'in_play' | 'withdrawing' | 'owed' | 'owed_by_person', number>} balance
 * @property {Deposit[]} deposits
 * @property {Withdrawal[]} withdrawals
 * @property {Proposal[]} goodwill
 */

export {};
