// Made by `node tests/client/write-types.js`. Do not edit.
/** 128 random bits. `crypto.randomUUID` is missing from a page that came over plain HTTP. */
export function newKey(): string;
/**
 * Aborts as soon as one of them does. Safari has `AbortSignal.any` only from 17.4.
 * @param {AbortSignal[]} signals
 */
export function anySignal(signals: AbortSignal[]): AbortSignal;
export namespace platform {
    let WebSocket: {
        new (url: string | URL, protocols?: string | string[]): WebSocket;
        prototype: WebSocket;
        readonly CONNECTING: 0;
        readonly OPEN: 1;
        readonly CLOSING: 2;
        readonly CLOSED: 3;
    };
    let crypto: Crypto;
}
