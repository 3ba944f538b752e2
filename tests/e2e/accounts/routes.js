/** @file The route table, read from api/rest/routes.c. */
import assert from 'node:assert/strict';
import fs from 'node:fs';

export const ROLES = ['finance', 'auditor', 'ops', 'support'];

const source = fs.readFileSync(new URL('../../../api/routes/table.c', import.meta.url), 'utf8');
const [, table] = source.replace('SOCKET_PATH', '"/v1/ws"').match(/ROUTES\[\] = \{(.*?)\n\};/s);

/** @type {{method: string, path: string, access: string[]}[]} `access` lacks the ACCESS_ prefix */
export const ROUTES = table
  .split(/\},/)
  .filter((row) => !['', '{0'].includes(row.trim()))
  .map((row) => {
    const found = row.match(/\{"([A-Z]+)",\s+"([^"]+)",\s+([^,]+),\s+\w+$/);
    assert(found, `Cannot read the route ${row}`);
    const [, method, path, access] = found;
    return { method, path, access: access.replaceAll('ACCESS_', '').split(/\s*\|\s*/) };
  });
