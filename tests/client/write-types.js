/** @file Rewrites api/web/client/types/, after a change to the OpenAPI document or the client. */
import fs from 'node:fs';
import { join } from 'node:path';

import { declarations, PACKAGE } from './types.js';

for (const [name, text] of Object.entries(await declarations())) {
  fs.writeFileSync(join(PACKAGE, 'types', name), text);
}
