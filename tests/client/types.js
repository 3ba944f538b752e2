/** @file Makes the client package's declarations, from the OpenAPI document and from its JSDoc. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import openapiTypescript, { astToString } from 'openapi-typescript';
import ts from 'typescript';

import { OPENAPI_TEXT } from '../e2e/support/contract.js';

export const PACKAGE = fileURLToPath(new URL('../../api/web/client', import.meta.url));
export const COMMAND = 'node tests/client/write-types.js';

const HEADER = `// Made by \`${COMMAND}\`. Do not edit.\n`;
const openapi = JSON.parse(OPENAPI_TEXT);

const resolve = (part) =>
  part?.$ref
    ?.split('/')
    .slice(1)
    .reduce((node, key) => node[key], openapi) ?? part;
const jsonOf = (part) => resolve(part)?.content?.['application/json']?.schema;

/** The schema of an object, from `{name, schema, description, required}` for each field. */
function objectOf(fields) {
  const entries = fields.map(({ name, schema, description = schema.description }) => [
    name,
    { ...schema, description },
  ]);
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  return { type: 'object', required, properties: Object.fromEntries(entries) };
}

/** What a call takes and gives. Every error is a Problem, and the client sets the headers. */
function routeOf({ parameters = [], requestBody, responses }) {
  const parts = ['path', 'query'].map((name) => {
    const fields = parameters.map(resolve).filter((one) => one.in === name);
    const required = fields.some((one) => one.required);
    return { name, schema: fields.length > 0 && objectOf(fields), required };
  });
  const successes = Object.keys(responses).filter((status) => status.startsWith('2'));
  const replies = successes.flatMap((status) => jsonOf(responses[status]) ?? []);
  parts.push(
    { name: 'body', schema: jsonOf(requestBody), required: resolve(requestBody)?.required },
    { name: 'reply', schema: replies.length > 0 && { oneOf: replies }, required: true },
  );
  return replies.length > 0 && objectOf(parts.filter(({ schema }) => schema));
}

async function openapiDeclarations() {
  const routes = Object.entries(openapi.paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => ({
      name: `${method.toUpperCase()} ${path}`,
      schema: routeOf(operation),
      description: operation.summary,
      required: true,
    })),
  );
  const Routes = objectOf(routes.filter(({ schema }) => schema));
  const components = { schemas: { ...openapi.components.schemas, Routes } };
  const text = JSON.stringify({ openapi: openapi.openapi, info: openapi.info, components });
  // Examples are for readers of the document, and would be a third of the file.
  const document = JSON.parse(text, (key, value) => (key === 'examples' ? undefined : value));
  const options = { defaultNonNullable: false, emptyObjectsUnknown: true };
  return `${astToString(await openapiTypescript(document, options))}
export type Routes = components["schemas"]["Routes"];
export type Schemas = Omit<components["schemas"], "Routes">;
`;
}

/** Each file of `types/`, by name, as it should be. */
export async function declarations() {
  const files = { 'openapi.d.ts': HEADER + (await openapiDeclarations()) };
  const options = {
    allowJs: true,
    declaration: true,
    emitDeclarationOnly: true,
    strict: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    types: [],
  };
  const host = ts.createCompilerHost(options);
  const fresh = join(PACKAGE, 'types/openapi.d.ts');
  host.fileExists = (path) => path === fresh || fs.existsSync(path);
  host.readFile = (path) => (path === fresh ? files['openapi.d.ts'] : ts.sys.readFile(path));
  host.writeFile = (path, text) => (files[basename(path)] = HEADER + text);
  const { diagnostics } = ts.createProgram([join(PACKAGE, 'src/index.js')], options, host).emit();
  assert.equal(ts.formatDiagnostics(diagnostics, host), '');
  return files;
}
