// Made by `node tests/client/write-types.js`. Do not edit.
export class Client {
    /**
     * @param {string} url of any node or of a balancer, such as `http://127.0.0.1:8080`
     * @param {object} [options]
     * @param {string} [options.token] a player's or a staff member's. It can be set later
     * @param {number} [options.timeoutMs] how long one try waits for its whole reply: 60 s
     * @param {number} [options.retryMs] how long after its first failure a call is tried again: 30 s
     */
    constructor(url: string, { token, timeoutMs, retryMs }?: {
        token?: string | undefined;
        timeoutMs?: number | undefined;
        retryMs?: number | undefined;
    });
    url: string;
    token: string | undefined;
    timeoutMs: number;
    retryMs: number;
    /**
     * @template {PathOf<'GET'>} Path
     * @param {Path} route
     * @param {Rest<`GET ${Path}`>} rest
     * @returns {Promise<Reply<`GET ${Path}`>>}
     */
    get<Path extends PathOf<"GET">>(route: Path, ...rest: Rest<`GET ${Path}`>): Promise<Reply<`GET ${Path}`>>;
    /**
     * Every try has the same Idempotency-Key, so the call takes effect once.
     * @template {PathOf<'POST'>} Path
     * @param {Path} route
     * @param {Rest<`POST ${Path}`>} rest
     * @returns {Promise<Reply<`POST ${Path}`>>}
     */
    post<Path extends PathOf<"POST">>(route: Path, ...rest: Rest<`POST ${Path}`>): Promise<Reply<`POST ${Path}`>>;
    /**
     * @template {PathOf<'DELETE'>} Path
     * @param {Path} route
     * @param {Rest<`DELETE ${Path}`>} rest
     * @returns {Promise<Reply<`DELETE ${Path}`>>}
     */
    delete<Path extends PathOf<"DELETE">>(route: Path, ...rest: Rest<`DELETE ${Path}`>): Promise<Reply<`DELETE ${Path}`>>;
    /**
     * Each item of a list. A page is read once its first item is wanted.
     * @template {ListPath} Path
     * @param {Path} route
     * @param {Rest<`GET ${Path}`>} rest
     * @returns {AsyncGenerator<Item<Path>, void, void>}
     */
    list<Path extends ListPath>(route: Path, ...rest: Rest<`GET ${Path}`>): AsyncGenerator<Item<Path>, void, void>;
    /**
     * Opens a socket, which stays up until its `close()`.
     * @param {(message: Message) => void} onMessage
     */
    connect(onMessage: (message: Message) => void): Connection;
    /**
     * One try, with no time limit, for a caller who retries by hand, or wants headers or CSV.
     * @param {string} target a path and its query
     * @param {{method?: string, body?: string, key?: string, signal?: AbortSignal}} [options]
     * @returns {Promise<Response>} only if it is `ok`
     */
    send(target: string, { method, body, key, signal }?: {
        method?: string;
        body?: string;
        key?: string;
        signal?: AbortSignal;
    }): Promise<Response>;
    #private;
}
export type CallOptions = {
    /**
     * ends the call, and its retries, with the signal's reason
     */
    signal?: AbortSignal | undefined;
    /**
     * a POST's Idempotency-Key. By default, a new one for each call
     */
    key?: string | undefined;
};
export type PathOf<Method extends string> = keyof { [Name in keyof Routes as Name extends `${Method} ${infer Path}` ? Path : never]: 1; } & string;
export type Options<Name> = Omit<Routes[Name & keyof Routes], "reply"> & CallOptions;
/**
 * The options may be left out if the route needs none.
 */
export type Rest<Name> = {} extends Options<Name> ? [options?: Options<Name>] : [options: Options<Name>];
export type Reply<Name> = Routes[Name & keyof Routes]["reply"];
export type Item<Path extends string> = Reply<`GET ${Path}`> extends {
    items: (infer One)[];
    next: unknown;
} ? One : never;
export type ListPath = { [Path in PathOf<"GET">]: [Item<Path>] extends [never] ? never : Path; }[PathOf<"GET">];
import type { Message } from './connection.js';
import { Connection } from './connection.js';
import type { Routes } from '../types/openapi.js';
