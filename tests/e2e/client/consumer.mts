// What a TypeScript user may write with the installed package, and what they may not.
import { ApiError, Client, type Match, type Message, type Schemas } from 'barricade-client';

/** True only for the same type, so `any` fails. */
type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
const is =
  <Wanted,>() =>
  <Got,>(_value: Got, ..._same: Same<Got, Wanted> extends true ? [] : [never]) => {};

const client = new Client('http://127.0.0.1:8080');
const { token } = await client.post('/v1/sandbox/sign-in', { body: { username: 'ada' } });
is<string>()(token);
const match = await client.post('/v1/lobbies', { body: { stake: 500 } });
is<Match>()(match);
is<number | null>()(match.turn);
is<number>()((await client.get('/v1/wallet')).available);
is<Match>()(await client.post('/v1/lobbies/{id}/join', { path: { id: match.id } }));
await client.get('/v1/quote', { query: { stake: 500 } });
await client.delete('/v1/queue');
for await (const lobby of client.list('/v1/lobbies', { query: { limit: 10 } })) {
  is<Match>()(lobby);
}
is<string>()(new ApiError('', 0).code);

const connection = client.connect((message) => {
  is<Message>()(message);
  if (message.type === 'moved') {
    is<string>()(message.move);
    // @ts-expect-error: only `ended` has it
    message.result;
  } else if (message.type === 'your_turn') {
    is<string[]>()(message.position.legal_moves);
  } else if (message.type === 'ended') {
    is<Schemas['Result']>()(message.result);
  } else if (message.type === 'error') {
    is<boolean>()(message.retrying);
  }
});

// @ts-expect-error: the check itself can fail
is<string>()(JSON.parse(''));
// @ts-expect-error: no such route
await client.get('/v1/lobby');
// @ts-expect-error: no such method on it
await client.post('/v1/wallet');
// @ts-expect-error: the body is required
await client.post('/v1/lobbies');
// @ts-expect-error: no such mode
await client.post('/v1/lobbies', { body: { stake: 0, mode: 'chess' } });
// @ts-expect-error: the id is required
await client.get('/v1/matches/{id}');
// @ts-expect-error: it is no list
client.list('/v1/wallet');
// @ts-expect-error: the id is required
connection.send({ type: 'ready' });
