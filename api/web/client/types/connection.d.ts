// Made by `node tests/client/write-types.js`. Do not edit.
export class Connection {
    /**
     * @param {string} url of any node, or of a balancer
     * @param {string} token
     * @param {(message: Message) => void} onMessage
     */
    constructor(url: string, token: string, onMessage: (message: Message) => void);
    url: string;
    token: string;
    onMessage: (message: Message) => void;
    /** The server has answered on the present socket. */
    get isUp(): boolean;
    /** @param {Schemas['ClientMessage']} message is dropped while offline, so send again after `welcome` what matters */
    send(message: Schemas["ClientMessage"]): void;
    /**
     * @param {string} id gets a `state`, and then its events until it ends
     * @param {object} [options]
     * @param {boolean} [options.ifVacant] gets `superseded` instead if another socket holds the seat
     * @param {boolean} [options.hints] gets hints with each of its turns, and `your_turn`
     */
    follow(id: string, { ifVacant, hints }?: {
        ifVacant?: boolean | undefined;
        hints?: boolean | undefined;
    }): void;
    /** @param {string} id */
    forget(id: string): void;
    /** @param {string} id */
    follows(id: string): boolean;
    /** @param {string} id counts us as away, until we follow it again */
    stepAway(id: string): void;
    /**
     * Safe to lose: it is sent again after a reconnection, a pause or a temporary refusal, and `ply`
     * keeps it from counting twice, or in a later position.
     * @param {string} id of a match that we follow
     * @param {number} ply
     * @param {string} move
     */
    move(id: string, ply: number, move: string): void;
    /** For when the device has slept or changed networks: reconnects now, unless the socket answers. */
    check(): void;
    /** Ends the socket, and does not reconnect. */
    close(): void;
    #private;
}
/**
 * Follows the message that brought these hints, if a move would be taken now and none is on its
 * way. It may come again for one `ply`, as after a reconnection.
 */
export type YourTurn = {
    type: "your_turn";
    id: string;
    ply: number;
    seat: number;
} & Pick<Schemas["Hints"], "position" | "paths" | "effects">;
/**
 * What the server sends, and `offline` when the socket is lost or `signed_out` when the token is.
 * An `error` has `retrying: true` if it refuses a move that will be sent again.
 */
export type Message = Exclude<Schemas["ServerMessage"], {
    type: "error";
}> | (Schemas["ErrorMessage"] & {
    retrying: boolean;
}) | YourTurn | {
    type: "offline";
} | {
    type: "signed_out";
};
import type { Schemas } from '../types/openapi.js';
