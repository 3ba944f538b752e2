/** @file What the support routes give. api/openapi/ says which entry has which field. */

/**
 * @typedef {object} Player
 * @property {string} id
 * @property {string} username
 * @property {number} [computer]
 * @property {boolean} suspended
 * @property {boolean} charged_back
 * @property {boolean} [on_break]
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
 * @typedef {Match & {now: string, turn_ms: number, reconnect_ms: number, goodwill_left: number[],
 *   entries: Entry[]}} Timeline
 */

/**
 * @typedef {object} Report
 * @property {string} id
 * @property {string} created_at
 * @property {Player} reporter
 * @property {Player} accused
 * @property {string | null} note
 * @property {string | null} last_text
 * @property {(Sanction & {days: number | null}) | null} decision
 */

/** @typedef {{action: string, at: string, by: string, reason: string}} Sanction */

/** @typedef {{silenced_until: string | null, reports: Report[], sanctions: Sanction[]}} Conduct */

/**
 * @typedef {object} ChatLine
 * @property {number} seat
 * @property {string} player_id
 * @property {string} username
 * @property {string} text
 * @property {string} at
 * @property {string[]} withheld_from
 */

/** @typedef {Report & {match: Match, lines: ChatLine[], conduct: Conduct}} ReportInContext */

export {};
