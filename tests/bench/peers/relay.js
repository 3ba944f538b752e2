/** @file A bare `ws` relay: no rules and no storage. Sockets with the same path share a match. */
import { WebSocketServer } from 'ws';

const HEARTBEAT_MS = 30_000;

/** @type {Map<string, import('ws').WebSocket[]>} */
const matches = new Map();
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });

server.on('connection', (socket, { url: id }) => {
  const players = matches.get(id) ?? [];
  matches.set(id, players);
  const seat = players.push(socket) - 1;
  const broadcast = (message) => {
    const text = JSON.stringify(message);
    players.forEach((player) => player.send(text));
  };

  socket.on('message', (data) => {
    const { ply, move } = JSON.parse(data);
    broadcast({ type: 'moved', ply, seat, move });
  });
  socket.on('pong', () => (socket.awaited = false));
  socket.on('close', () => matches.delete(id));
  socket.on('error', console.error);
  if (players.length === 2) {
    broadcast({ type: 'started' });
  }
});

setInterval(() => {
  for (const socket of server.clients) {
    if (socket.awaited) {
      socket.terminate();
    } else {
      socket.awaited = true;
      socket.ping();
    }
  }
}, HEARTBEAT_MS);

server.on('listening', () => console.log(`Listening on port ${server.address().port}`));
