/** @file Finds CSS that the oldest Safari lacks. */
import fs from 'node:fs';

import { findAll, parse, walk } from 'css-tree';

import { data, isMissing } from './support.js';

const { properties, selectors, types, 'at-rules': atRules } = data.css;
const functions = { ...types, ...types.color, ...types.image, ...types['basic-shape'] };

/** What is meant for one kind of browser, and a pointer's shape, which iOS has no use for. */
const HARMLESS = /^:?-(webkit|moz)-|^cursor: /;

/** Name and feature of what one node uses. */
function featureOf(node, { declaration, function: call, rule }) {
  const { type, name, property, unit, value } = node;
  switch (type) {
    case 'Atrule':
      return [`@${name}`, atRules[name]];
    case 'Feature':
      return [name, atRules.media[name]];
    case 'FeatureRange':
      return ['a range in a query', atRules.media.range_syntax];
    case 'PseudoClassSelector':
    case 'PseudoElementSelector':
      return [`:${name}`, selectors[name]];
    case 'NestingSelector':
      return ['nesting', selectors.nesting];
    case 'Rule':
    case 'Raw': // as which a nested rule without & is parsed
      return rule && ['nesting', selectors.nesting];
    case 'Declaration':
      return [property, properties[property]];
    case 'Function':
      return node.children.first?.name === 'from'
        ? ['a relative colour', types.color.rgb.relative_syntax]
        : [`${name}()`, functions[name]];
    case 'Dimension':
      return [unit, types.length[unit]];
    case 'Identifier':
      return (
        !call && [`${declaration?.property}: ${name}`, properties[declaration?.property]?.[name]]
      );
    case 'Operator':
      return (
        declaration?.property === 'content' &&
        value.trim() === '/' && ['alternative text', properties.content.alt_text]
      );
    default:
      return undefined;
  }
}

/** Safari skips what it cannot parse and keeps an earlier value, but finds out too late with var(). */
function hasFallback(declaration, block) {
  const siblings = block.children.toArray();
  const earlier = siblings.slice(0, siblings.indexOf(declaration)).map((one) => one.property);
  const isLate = (node) => node.name === 'var' || node.property?.startsWith('--');
  return (
    earlier.includes(`-webkit-${declaration.property}`) ||
    (earlier.includes(declaration.property) && findAll(declaration, isLate).length === 0)
  );
}

/** Gives `{file, line, what}` for each use. */
export function checkStyles(files) {
  const found = [];
  for (const file of files) {
    const sheet = parse(fs.readFileSync(file, 'utf8'), {
      positions: true,
      parseCustomProperty: true,
    });
    walk(sheet, function (node) {
      const [what, feature] = featureOf(node, this) || [];
      const declaration = node.type === 'Declaration' ? node : this.declaration;
      if (
        isMissing(feature) &&
        !HARMLESS.test(what) &&
        !(declaration && this.block && hasFallback(declaration, this.block))
      ) {
        found.push({ file, line: node.loc.start.line, what });
      }
    });
  }
  return found;
}
