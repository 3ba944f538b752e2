/** @file Ports that stay a test's own while its server is down. */
import { randomInt } from 'node:crypto';
import dgram from 'node:dgram';
import { once } from 'node:events';
import net from 'node:net';

/** Below those that Linux hands out, which any socket may be given once they are free. */
const PORTS = [20_000, 32_768];

/** A free port, which other test files pass over until this one ends. */
export async function reservePort() {
  for (;;) {
    const port = randomInt(...PORTS);
    try {
      // The UDP port of that number is the mark. Debian 12's Node cannot name an abstract socket.
      await once(dgram.createSocket('udp4').unref().bind(port, '127.0.0.1'), 'listening');
      const probe = net.createServer().listen(port, '127.0.0.1');
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      if (error.code !== 'EADDRINUSE') {
        throw error;
      }
    }
  }
}
