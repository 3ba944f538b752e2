/** @file A minimal Colyseus room, tuned as for a game of turns: no state, no rules and no storage. */
import { Room, defineRoom, defineServer } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';

class Duel extends Room {
  maxClients = 2;
  patchRate = 1000;

  onCreate() {
    this.onMessage('move', (client, { ply, move }) => {
      this.broadcast('moved', { ply, seat: this.clients.indexOf(client), move });
    });
  }

  onJoin() {
    if (this.clients.length === this.maxClients) {
      this.broadcast('started');
    }
  }
}

const transport = new WebSocketTransport();
const server = defineServer({ transport, rooms: { duel: defineRoom(Duel) }, greet: false });
await server.listen(0, '127.0.0.1');
console.log(`Listening on port ${transport.server.address().port}`);
