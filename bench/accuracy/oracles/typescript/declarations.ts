import ts from "typescript";

/** Qualified names, by the node that declares them. */
export type Declarations = Map<ts.Node, string>;

const known = new WeakMap<ts.SourceFile, Declarations>();

/** The top-level definitions of a file and their members. `docs/accuracy.md` states the rule. */
export function declarationsIn(file: ts.SourceFile): Declarations {
  const found: Declarations = known.get(file) ?? new Map();
  if (known.has(file)) return found;
  known.set(file, found);

  const add = (node: ts.Node, owner: string, name = nameOf(node)): string => {
    const qualified = owner === "" ? name : `${owner}.${name}`;
    found.set(node, qualified);
    return qualified;
  };

  const statement = (node: ts.Node, owner: string): void => {
    if (ts.isFunctionDeclaration(node)) add(node, owner);
    else if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isEnumDeclaration(node))
      members(node.members, add(node, owner));
    else if (ts.isTypeAliasDeclaration(node))
      members(ts.isTypeLiteralNode(node.type) ? node.type.members : [], add(node, owner));
    else if (ts.isModuleDeclaration(node)) {
      const name = add(node, owner);
      if (node.body) statement(node.body, name);
    } else if (ts.isVariableStatement(node)) {
      for (const each of node.declarationList.declarations) variable(each, owner);
    } else if (ts.isExportAssignment(node) && !isAlias(node.expression))
      value(node.expression, add(node, owner));
    else if (ts.isExpressionStatement(node)) assignment(node.expression);
    else if (ts.isIfStatement(node) || ts.isTryStatement(node) || ts.isCatchClause(node) || isBlock(node))
      node.forEachChild((child) => statement(child, owner));
  };

  const variable = (node: ts.VariableDeclaration | ts.BindingElement, owner: string): void => {
    if (ts.isIdentifier(node.name)) {
      const name = add(node, owner);
      if (node.initializer) value(node.initializer, name);
    } else for (const each of node.name.elements) if (ts.isBindingElement(each)) variable(each, owner);
  };

  const members = (nodes: readonly ts.Node[], owner: string): void => {
    for (const node of nodes) {
      if (ts.isClassStaticBlockDeclaration(node) || ts.isSemicolonClassElement(node)) continue;
      add(node, owner);
      if (!ts.isConstructorDeclaration(node)) continue;
      for (const each of node.parameters) if (ts.isParameterPropertyDeclaration(each, node)) add(each, owner);
    }
  };

  /** The members of a class expression, and the functions of an object literal. */
  const value = (node: ts.Node, owner: string): void => {
    if (ts.isClassExpression(node)) members(node.members, owner);
    else if (ts.isObjectLiteralElement(node) && holdsFunction(node)) add(node, owner);
    else if (!ts.isFunctionLike(node) && !ts.isArrayLiteralExpression(node) && !ts.isTypeNode(node))
      node.forEachChild((child) => value(child, owner));
  };

  /** `Cart.create = () => …` */
  const assignment = (node: ts.Expression): void => {
    if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.EqualsToken) return;
    if (!ts.isPropertyAccessExpression(node.left) || !ts.isFunctionLike(node.right)) return;
    add(node.left, node.left.expression.getText().replace(/\.prototype$/, ""));
  };

  for (const node of file.statements) statement(node, "");
  return found;
}

function isBlock(node: ts.Node): boolean {
  return ts.isBlock(node) || ts.isModuleBlock(node);
}

function isAlias(node: ts.Expression): boolean {
  return ts.isIdentifier(node) || (ts.isPropertyAccessExpression(node) && isAlias(node.expression));
}

/** A method, a function, or a handler such as `list: procedure.query(() => …)`. */
function holdsFunction(node: ts.ObjectLiteralElement): boolean {
  if (!ts.isPropertyAssignment(node)) return ts.isFunctionLike(node);
  const { initializer } = node;
  return ts.isFunctionLike(ts.isCallExpression(initializer) ? initializer.arguments[0] : initializer);
}

const UNNAMED = new Map([
  [ts.SyntaxKind.Constructor, "constructor"],
  [ts.SyntaxKind.ConstructSignature, "new"],
  [ts.SyntaxKind.CallSignature, "()"],
  [ts.SyntaxKind.IndexSignature, "[]"],
]);

export function nameNodeOf(node: ts.Node): ts.Node | undefined {
  return (node as ts.NamedDeclaration).name;
}

function nameOf(node: ts.Node): string {
  const name = nameNodeOf(node);
  if (!name) return UNNAMED.get(node.kind) ?? "default";
  return ts.isStringLiteral(name) ? name.text : name.getText();
}
