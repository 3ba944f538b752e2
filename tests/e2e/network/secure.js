/** @file A sandbox whose node speaks only TLS, with certificates made on the spot. */
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { text as readText } from 'node:stream/consumers';
import tls from 'node:tls';

import WebSocket from 'ws';

import { output } from '../support/child.js';
import { scratchFolder } from '../support/cluster.js';
import { Node } from '../support/node.js';
import { Sandbox } from '../support/sandbox.js';
import { Socket } from '../support/socket.js';
import { PATIENCE_MS } from '../support/wait.js';

/** A self-signed certificate for 127.0.0.1, as the paths `{cert, key}`. */
export async function certificate(name, { passphrase } = {}) {
  const folder = scratchFolder();
  const [cert, key] = ['cert.pem', 'key.pem'].map((file) => path.join(folder, file));
  await output('openssl', [
    ...'req -x509 -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256'.split(' '),
    ...['-subj', `/CN=${name}`, '-addext', 'subjectAltName=IP:127.0.0.1'],
    ...(passphrase ? ['-passout', `pass:${passphrase}`] : ['-noenc']),
    ...['-out', cert, '-keyout', key],
  ]);
  return { cert, key };
}

class SecureNode extends Node {
  /** The certificates that its clients trust. */
  ca = [];

  get socketUrl() {
    return `wss://${this.address}/v1/ws`;
  }

  async request(method, target, { token, body } = {}) {
    const call = https.request(`https://${this.address}${target}`, {
      method,
      ca: this.ca,
      agent: false,
      signal: AbortSignal.timeout(PATIENCE_MS),
      headers: token && { authorization: `Bearer ${token}` },
    });
    const [response] = await once(call.end(JSON.stringify(body)), 'response');
    const text = await readText(response);
    return { status: response.statusCode, text, body: JSON.parse(text) };
  }

  async open() {
    const options = { ca: this.ca, handshakeTimeout: PATIENCE_MS };
    const socket = new Socket(new WebSocket(this.socketUrl, options));
    socket.pongDelayMs = 0;
    this.sockets.push(socket);
    await once(socket.ws, 'open');
    return socket;
  }

  /** One handshake, with the options of `tls.connect`. Returns what was agreed. */
  async greet(options) {
    const [host, port] = this.address.split(':');
    const socket = tls.connect({ host, port, ca: this.ca, ...options });
    try {
      await once(socket, 'secureConnect', { signal: AbortSignal.timeout(PATIENCE_MS) });
      const name = socket.getPeerCertificate().subject.CN;
      return { name, version: socket.getProtocol(), protocol: socket.alpnProtocol };
    } finally {
      socket.destroy();
    }
  }
}

export class SecureSandbox extends Sandbox {
  /** The paths that the node reads. The certificate there at first is named `first`. */
  files;

  async addNode() {
    this.files = await certificate('first');
    const { cert, key } = this.files;
    const node = new SecureNode(this.database.url, { 'tls-cert': cert, 'tls-key': key });
    node.ca.push(fs.readFileSync(cert));
    this.nodes.push(node);
    return node.start();
  }
}
