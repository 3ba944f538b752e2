// Made by `node tests/client/write-types.js`. Do not edit.
export { Client } from "./client.js";
export { Connection } from "./connection.js";
export { newKey } from "./platform.js";
export type Routes = import("../types/openapi.js").Routes;
export type Schemas = import("../types/openapi.js").Schemas;
export type Match = Schemas["Match"];
export type ClientMessage = Schemas["ClientMessage"];
export type Message = import("./connection.js").Message;
export { ApiError, readJson } from "./reply.js";
