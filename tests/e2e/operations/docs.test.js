/** @file Every link in the README and the manual, and every mention of a page in the code, resolves. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { output } from '../support/child.js';
import { projectPath, projectText } from './scrape.js';

const PAGES = [
  'README.md',
  ...fs
    .readdirSync(projectPath('docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const prose = (page) => projectText(page).replace(/```[^]*?```/g, '');

/** The anchors that GitHub gives a page's headings. */
const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** `target` is a path from the project's root, perhaps with an anchor. */
function resolves(target) {
  const [file, anchor] = target.split('#');
  return fs.existsSync(projectPath(file)) && (!anchor || anchors(file).includes(anchor));
}

/** The page's relative links, as paths from the project's root. */
const links = (page) =>
  [...prose(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) =>
    link.startsWith('#') ? page + link : path.join(path.dirname(page), link),
  );

test('every relative link and anchor resolves', () => {
  const broken = PAGES.flatMap((page) =>
    links(page)
      .filter((target) => !resolves(target))
      .map((target) => `${page}: ${target}`),
  );
  assert.deepEqual(broken, []);
});

test('the README links to every page', () => {
  const linked = links('README.md');
  assert.deepEqual(
    PAGES.filter((page) => !linked.includes(page)),
    ['README.md'],
  );
});

test('every page that the code names exists', async () => {
  // A numbered migration is never edited, so it may name a page that has gone.
  const found = await output(
    'grep',
    [
      ...['-rIoE', 'docs/[a-z-]+[.]md(#[a-z-]+)?'],
      '--exclude-dir=node_modules',
      ...['api', 'engine', 'ledger', 'lobby', 'migrations', 'ops', 'tests'],
    ],
    { cwd: projectPath('') },
  );
  const mentions = found.trim().split('\n');
  assert.deepEqual(
    mentions.filter((mention) => !resolves(mention.split(':')[1])),
    [],
  );
});
