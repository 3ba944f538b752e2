/** @file The signing key and the settings of the nodes before and after an upgrade. */
import crypto from 'node:crypto';

import { save } from '../../books/chain.js';
import { EVERY_FORMAT_STAKED, NO_TIMEOUTS } from '../../support/sandbox.js';

const ED25519_PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

/** Always the same, as an operator's is, so that receipts keep their signatures too. */
const key = crypto.createPrivateKey({
  key: Buffer.concat([ED25519_PKCS8_PREFIX, Buffer.alloc(32, 'upgrade tests')]),
  format: 'der',
  type: 'pkcs8',
});

export const SIGNING_KEY_FILE = save(key.export({ type: 'pkcs8', format: 'pem' }));

export const SETTINGS = {
  ...NO_TIMEOUTS,
  ...EVERY_FORMAT_STAKED,
  // Less than a bank of 10 minutes, so that the turn and the bank differ.
  'turn-ms': 400_000,
  'return-ms': 3_600_000,
  'outage-void-ms': 3_600_000,
  'computer-ms': 50,
  'signing-key': SIGNING_KEY_FILE,
  sandbox: 'off',
  regions: 'GB',
  'pair-cap': 1000,
};
