/** @file Ports that stay a test's own while its server is down. */
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';

/** Below those that Linux hands out, which any socket may be given once they are free. */
const PORTS = [20_000, 32_768];

async function hold(...address) {
  const server = net.createServer().unref();
  await once(server.listen(...address), 'listening');
  return server;
}

/** A free port, which other test files pass over until this one ends. */
export async function reservePort() {
  for (;;) {
    const port = randomInt(...PORTS);
    try {
      await hold(`\0barricade-e2e-port-${port}`);
      await once((await hold(port, '127.0.0.1')).close(), 'close');
      return port;
    } catch (error) {
      if (error.code !== 'EADDRINUSE') {
        throw error;
      }
    }
  }
}
