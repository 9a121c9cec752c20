import { relative } from "node:path";
import ts from "typescript";
import { declarationsIn, nameNodeOf } from "./declarations.js";
import { isExternal } from "./workspace.js";

export interface Reference {
  line: number;
  name: string;
  /** Null where the checker has no answer. */
  targets: { path: string; name: string }[] | null;
}

export function lineOf(node: ts.Node): number {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
}

export function descendantsOf(node: ts.Node, found: ts.Node[] = []): ts.Node[] {
  found.push(node);
  node.forEachChild((child) => void descendantsOf(child, found));
  return found;
}

/** The names in a file that the checker traces to a listed declaration, or cannot trace at all. */
export function referencesIn(file: ts.SourceFile, program: ts.Program): Reference[] {
  const checker = program.getTypeChecker();
  return descendantsOf(file).flatMap((node): Reference[] => {
    if (!ts.isMemberName(node) || isOnlyDeclared(node)) return [];
    const statement = ts.findAncestor(node, isImport);
    const site = { line: lineOf(statement ?? node), name: node.text };
    let symbol = symbolAt(node, checker);
    if (symbol?.declarations?.some(isImportedFromOutside)) return [];
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const declarations = symbol?.declarations ?? [];
    if (declarations.length === 0) return [{ ...site, targets: null }];
    // `z` in `import * as z` is a file, even if some `declare module` adds to it.
    if (declarations.some(ts.isSourceFile)) return [];
    const targets = declarations.flatMap((declaration) => {
      const source = declaration.getSourceFile();
      const name = program.isSourceFileDefaultLibrary(source)
        ? undefined
        : declarationsIn(source).get(declaration);
      return name === undefined ? [] : { path: relative(".", source.fileName), name };
    });
    return targets.length > 0 ? [{ ...site, targets }] : [];
  });
}

function isImport(node: ts.Node): boolean {
  return ts.isImportDeclaration(node) || (ts.isExportDeclaration(node) && node.moduleSpecifier !== undefined);
}

/** The checker cannot follow these, as nothing is installed, but they are surely not the repository's. */
function isImportedFromOutside(declaration: ts.Declaration): boolean {
  const source = ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier;
  return !!source && ts.isStringLiteral(source) && isExternal(source.text, source.getSourceFile().fileName);
}

/** Some names that declare also refer: `import { a }`, `export { a }`, `{ a }` and `const { a } = b`. */
function isOnlyDeclared(node: ts.MemberName): boolean {
  const { parent } = node;
  if (nameNodeOf(parent) !== node) return false;
  if (ts.isBindingElement(parent)) return !isPicked(node);
  return !(
    ts.isPropertyAccessExpression(parent) ||
    ts.isShorthandPropertyAssignment(parent) ||
    ts.isImportOrExportSpecifier(parent) ||
    ts.isImportClause(parent)
  );
}

function isPicked(node: ts.MemberName): boolean {
  const { parent } = node;
  if (!ts.isBindingElement(parent) || parent.name !== node) return false;
  return ts.isObjectBindingPattern(parent.parent) && !parent.propertyName && !parent.dotDotDotToken;
}

function symbolAt(node: ts.MemberName, checker: ts.TypeChecker): ts.Symbol | undefined {
  const { parent } = node;
  if (ts.isShorthandPropertyAssignment(parent) && parent.name === node)
    return checker.getShorthandAssignmentValueSymbol(parent);
  if (isPicked(node)) return checker.getTypeAtLocation(parent.parent).getProperty(node.text);
  return checker.getSymbolAtLocation(node);
}
