/** @file What /v1/staff/overview and /v1/staff/charts give. api/openapi/ describes each field. */

/** @typedef {{player_id: string, username: string}} Seat */

/**
 * @typedef {object} Clock
 * @property {string} id
 * @property {string | null} node
 * @property {number} stake
 * @property {string} format
 * @property {Seat[]} seats
 * @property {number[]} out
 * @property {number} turn
 * @property {number} allowed_ms
 * @property {number} remaining_ms
 * @property {{seat: number, remaining_ms: number} | null} away
 * @property {string | null} cause
 * @property {string | null} paused_at
 */

/**
 * @typedef {object} Settlement
 * @property {string} match_id
 * @property {string} at
 * @property {number} stake
 * @property {Seat[]} seats
 * @property {{outcome: string, reason: string, winners: number[]}} result
 * @property {number} paid
 * @property {number} fee
 */

/**
 * @typedef {object} LiveNode
 * @property {string} id
 * @property {string} socket_url
 * @property {string} version
 * @property {string | null} commit
 * @property {'serving' | 'draining' | 'silent'} status
 * @property {string} renewed_at
 * @property {number} matches
 * @property {number | null} cpu_percent
 * @property {number | null} memory_bytes
 * @property {number | null} moves_per_s
 * @property {number | null} move_p99_ms
 * @property {number | null} lag_p99_ms
 */

/** @typedef {{node: string, cause: string, began_at: string, ended_at: string | null}} Incident */

/**
 * @typedef {object} Intervention
 * @property {string} id
 * @property {'incident' | 'void' | 'drain'} kind
 * @property {'waiting' | 'active' | 'ended' | 'rejected'} status
 * @property {string | null} node
 * @property {string | null} match_id
 * @property {string} reason
 * @property {string} proposer
 * @property {string} proposed_at
 * @property {string | null} approver
 * @property {string | null} began_at
 * @property {string | null} ended_at
 * @property {string | null} ended_by
 */

/**
 * @typedef {object} Totals
 * @property {number} running
 * @property {number} paused
 * @property {{cause: string, matches: number}[]} paused_by
 * @property {number} escrow
 * @property {number} ended_last_minute
 */

/**
 * @typedef {object} Overview
 * @property {string} at
 * @property {{at: string | null, by: string | null, reason: string | null} | null} staking_paused
 * @property {Totals} totals
 * @property {{total: number, items: Clock[]}} matches
 * @property {Settlement[]} settlements
 * @property {LiveNode[]} nodes
 * @property {Incident[]} incidents
 * @property {Intervention[]} interventions
 */

/** @typedef {{at: string} & Record<string, any>} Point */
/** @typedef {{from: string, to: string, step_ms: number, points: Point[]}} Charts */

export {};
