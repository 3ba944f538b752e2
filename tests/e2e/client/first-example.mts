// The first example of docs/api.md, on the types that openapi-typescript makes.
import type { paths } from './api.js';

type Json<Part> = Part extends { content: { 'application/json': infer Value } } ? Value : never;
type Body<Path extends keyof paths> = paths[Path] extends { post: { requestBody?: infer Part } }
  ? Json<Part>
  : never;

export const signIn: Body<'/v1/sandbox/sign-in'> = { username: 'ada' };
export const lobby: Body<'/v1/lobbies'> = { stake: 500 };
export const ticket: Body<'/v1/queue'> = { stake: 500 };
export const signOut: Body<'/v1/sign-out'> = {};

// @ts-expect-error: the stake is required
export const noStake: Body<'/v1/lobbies'> = { mode: 'fog' };
