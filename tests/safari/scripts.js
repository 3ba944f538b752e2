/** @file Finds APIs and syntax that the oldest Safari lacks. Types say whose method is called. */
import ts from 'typescript';

import { data, isMissing } from './support.js';

const { builtins, classes, operators, regular_expressions, statements } = data.javascript;

/** A comment with this excuses the rest of its function, which must cope without what it uses. */
const EXCUSE = /\/\/ .*\bSafari 16\b/;

function isExcused(node) {
  const within = ts.findAncestor(node, ts.isFunctionLike);
  return (
    within !== undefined &&
    EXCUSE.test(node.getSourceFile().text.slice(within.getStart(), node.getStart()))
  );
}

/** The interfaces that a type is or extends, as MDN names them. */
function ownersOf(type) {
  if (type.isUnionOrIntersection()) {
    return type.types.flatMap(ownersOf);
  }
  const name = type.symbol?.name.replace(/^Readonly|Constructor$/, '');
  return [name, ...((type.target ?? type).getBaseTypes() ?? []).flatMap(ownersOf)];
}

function* members(checker, object, name) {
  const type = checker.getApparentType(checker.getTypeAtLocation(object).getNonNullableType());
  const isStatic = type.getConstructSignatures().length > 0;
  for (const owner of isStatic ? [object.getText()] : ownersOf(type)) {
    const key = isStatic ? `${name}_static` : name;
    yield [`${owner}.${name}`, data.api[owner]?.[key] ?? builtins[owner]?.[name]];
  }
}

function* apis(checker, node) {
  if (ts.isPropertyAccessExpression(node)) {
    yield* members(checker, node.expression, node.name.text);
  } else if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
    yield* members(checker, node.parent, (node.propertyName ?? node.name).getText());
  } else if (ts.isIdentifier(node)) {
    const symbol = checker.getSymbolAtLocation(node);
    const isGlobal = symbol?.flags & (ts.SymbolFlags.Variable | ts.SymbolFlags.Function);
    if (isGlobal && symbol.valueDeclaration?.getSourceFile().isDeclarationFile) {
      const name = node.text;
      yield [name, data.api[name] ?? data.api.Window[name] ?? builtins[name]];
    }
  }
}

/** ESLint refuses what came after ES2022. This is what Safari was late with before that. */
function* syntax(node) {
  if (ts.isClassStaticBlockDeclaration(node)) {
    yield ['a static block', classes.static.initialization_blocks];
  } else if (ts.isRegularExpressionLiteral(node) || ts.isStringLiteralLike(node)) {
    if (/\(\?<[=!]/.test(node.text)) {
      yield ['a lookbehind', regular_expressions.lookbehind_assertion];
    }
  } else if (ts.isAwaitExpression(node) && !ts.findAncestor(node, ts.isFunctionLike)) {
    yield ['a top-level await', operators.await.top_level];
  } else if (ts.isImportAttributes(node)) {
    yield ['import attributes', statements.import.import_attributes];
  }
}

/** Gives `{file, line, what}` for each use. */
export function checkScripts(files) {
  const lib = ['esnext', 'dom', 'dom.iterable'].map((name) => `lib.${name}.d.ts`);
  const options = { allowJs: true, strict: true, target: ts.ScriptTarget.ESNext, lib, types: [] };
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();
  const found = [];
  for (const file of files) {
    const source = program.getSourceFile(file);
    source.forEachChild(function visit(node) {
      const [what] =
        [...apis(checker, node), ...syntax(node)].find(([, one]) => isMissing(one)) ?? [];
      const { line } = source.getLineAndCharacterOfPosition((node.name ?? node).getStart());
      if (what && !isExcused(node)) {
        found.push({ file, line: line + 1, what });
      }
      node.forEachChild(visit);
    });
  }
  return found;
}
