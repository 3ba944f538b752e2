// Made by `node tests/client/write-types.js`. Do not edit.
/**
 * @param {unknown} cause
 * @returns {never}
 */
export function throwNoReply(cause: unknown): never;
/** @param {Response} response one that is not `ok` */
export function errorOf(response: Response): Promise<ApiError>;
/**
 * @param {Response} response
 * @returns {Promise<any>}
 */
export function readJson(response: Response): Promise<any>;
/** @file Reading a reply: its JSON, or its problem as an error. */
/** @import { Schemas } from '../types/openapi.js' */
export class ApiError extends Error {
    /**
     * @param {string} message a sentence for people
     * @param {number} status 0 if no whole reply came
     * @param {Schemas['Problem']} [problem]
     * @param {unknown} [cause]
     */
    constructor(message: string, status: number, problem?: Schemas["Problem"], cause?: unknown);
    /** @type {number | undefined} from `Retry-After` */
    retryAfterMs: number | undefined;
    /** @type {string | undefined} a POST's Idempotency-Key, with which it is safe to try again */
    key: string | undefined;
    status: number;
    /** The problem's, or else `no_reply`, or `bad_reply` for such as a proxy's error page. */
    code: string;
    /** With `not_eligible`. */
    reasons: {
        code: import("../types/openapi.js").components["schemas"]["ReasonCode"];
        detail: string;
    }[] | undefined;
    problem: {
        type: "about:blank";
        title: string;
        status: number;
        code: string;
        detail: string;
        reasons?: import("../types/openapi.js").components["schemas"]["Reason"][];
        ply?: number;
        silenced_until?: import("../types/openapi.js").components["schemas"]["Time"];
    } | undefined;
}
import type { Schemas } from '../types/openapi.js';
