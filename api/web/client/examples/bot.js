// Plays one duel in a sandbox, along its shortest path: node bot.js [URL] [NAME] [STAKE]
import { Client } from 'barricade-client';

const [url = 'http://127.0.0.1:8080', username = 'bot', cents = '0'] = process.argv.slice(2);
const stake = Number(cents);
const client = new Client(url);
const { token, player } = await client.post('/v1/sandbox/sign-in', { body: { username } });
client.token = token;

async function findMatch() {
  for await (const { id, mode, format, ...lobby } of client.list('/v1/lobbies')) {
    const join = () => client.post('/v1/lobbies/{id}/join', { path: { id } });
    const fits = lobby.stake === stake && mode === 'classic' && format === 'duel';
    if (fits && (await join().catch((error) => console.log(`${id}: ${error.message}`)))) {
      return;
    }
  }
  await client.post('/v1/queue', { body: { stake } });
  console.log('Waiting for an opponent.');
}

if ((await client.get('/v1/me')).match_id === null) {
  await findMatch();
}
const connection = client.connect((message) => {
  const isUnseated = message.type === 'unseated' && message.player_id === player.id;
  if (message.type === 'welcome' && message.match_id && !connection.follows(message.match_id)) {
    connection.follow(message.match_id, { hints: true });
  } else if (message.type === 'paired') {
    connection.follow(message.id, { hints: true });
  } else if (message.type === 'ready_check') {
    connection.send({ type: 'ready', id: message.id });
  } else if (message.type === 'your_turn') {
    const { id, ply, seat, position, paths } = message;
    const step = paths[seat]?.find((square) => position.legal_moves.includes(square));
    connection.move(id, ply, step ?? position.legal_moves[0]);
  } else if (message.type === 'ended' || (message.type === 'state' && message.match.result)) {
    const { result, settlement } = message.type === 'ended' ? message : message.match;
    console.log(JSON.stringify({ id: message.id, result, settlement }));
    connection.close();
  } else if (isUnseated || ['unqueued', 'superseded', 'signed_out'].includes(message.type)) {
    throw new Error(`Stopped by ${JSON.stringify(message)}`);
  }
});
