import { BARE, UNKNOWN } from "../../../core/uses.js";
import { type Expression, elementsOf, literalOf, type Selector, subjectOf } from "../call.js";
import type { FrameworkFile } from "../file.js";
import { callableIn, memberOf } from "../handlers.js";
import { namesMember } from "../key-readers.js";
import { type CallReader, type Frameworks, JVM, SCRIPT, type SymbolRule } from "../rule.js";

/** A dotted string with such an ending is a file name or a host name. */
const NOT_A_MODULE = /\.(?:html?|txt|json|py|js|css|xml|csv|png|jpe?g|pdf|ya?ml|md|com|org|net|io)$/;

function mentionOwn(file: FrameworkFile, value: Expression | undefined): void {
  for (const each of elementsOf(value)) {
    const name = file.text[each.start] === '"' || file.text[each.start] === "'" ? undefined : literalOf(each);
    if (name) file.mention("string", file.terms.member(file.terms.selfAt(each.start), name), each);
  }
}

/** Links a name to the enclosing class's member of that name, if there is such a member. */
function linkOwn(file: FrameworkFile, name: string | undefined, at: { start: number }): void {
  if (name) file.link("string", file.terms.member(file.terms.selfAt(at.start), name), at);
}

/** The strings in these arguments name members of the class. */
function ownMembers(...selectors: Selector[]): CallReader {
  return (call, file) => {
    for (const each of elementsOf(call.arg(...selectors))) linkOwn(file, literalOf(each), each);
  };
}

/** A field of a form, a serializer or a GraphQL type is linked to the methods that are named after it. */
const servedField: SymbolRule = {
  symbols: /^[a-z]\w*$/,
  visit: ({ symbol, definition: { nameStart } }, file) => {
    for (const verb of symbol.kind === "property" ? ["clean", "validate", "get", "resolve"] : [])
      if (file.text.includes(`def ${verb}_${symbol.name}(`))
        linkOwn(file, `${verb}_${symbol.name}`, { start: nameStart });
  },
};

/** `Cart::with("lines")` names a relation of the model. */
const namesRelation: CallReader = (call, file) => {
  const model = call.root === call ? undefined : call.root;
  for (const each of model ? call.values.flatMap(elementsOf) : []) {
    const name = /^\w+/.exec(literalOf(each) ?? "")?.[0];
    if (name) file.link("string", memberOf(file, model, name), each);
  }
};

/** The symbols in these options name methods of the class, and so do the other arguments if `isFirst`. */
function ownMethods(isFirst: boolean, ...options: string[]): CallReader {
  return (call, file) => {
    for (const value of isFirst ? call.values : []) mentionOwn(file, value);
    for (const { name = "", value } of call.args) if (options.includes(name)) mentionOwn(file, value);
  };
}

/** `cart.send(:add)` and `Cart.class.getMethod("add")`. */
const memberOfReceiver: CallReader = (call, file) => {
  const [argument] = call.values;
  const name = literalOf(argument);
  if (!argument || !name || !/^\w+[?!=]?$/.test(name)) return;
  const owner =
    call.receiver?.name === "ValueOf" || call.receiver?.name === "typeof"
      ? undefined
      : subjectOf(call.receiver);
  file.mention(
    "string",
    call.receiver ? memberOf(file, owner, name) : file.terms.member(file.terms.selfAt(call.start), name),
    argument,
  );
};

/** `ForeignKey("shop.Cart")`, or `"Cart"` for a model of the same file. */
const relatedModel: CallReader = (call, file) => {
  const [, app, model] = /^(?:(\w+)\.)?([A-Z]\w*)$/.exec(literalOf(call.arg(0, "to")) ?? "") ?? [];
  if (model) file.link("string", app ? { file: `${app}/models.py`, member: model } : model, call);
};

/** `array_map("trim_name", …)`. */
const namesFunction: CallReader = (call, file) => {
  const argument = call.arg(/^(?:call_user_func|array_map|register_|set_)/.test(call.name) ? 0 : 1);
  const name = literalOf(argument);
  if (argument && name && /^\w+$/.test(name)) file.link("string", file.terms.member(BARE, name), argument);
};

/** `RedirectToAction("Index", "Home")`. */
const namesAction: CallReader = (call, file) => {
  const [member, controller] = [literalOf(call.arg(0)), literalOf(call.arg(1))];
  if (member)
    file.link(
      "route",
      controller
        ? { file: `${controller}Controller.cs`, member }
        : file.terms.member(file.terms.selfAt(call.start), member),
      call,
    );
};

export const NAMES: Frameworks = {
  "Rails' callbacks, and Ruby's symbols": {
    languages: ["ruby"],
    rules: [
      {
        calls:
          "(?:(?:skip|prepend|append)_)?(?:before|after|around)_\\w+|validate|helper_method|module_function|private_class_method",
        on: /^$/,
        read: ownMethods(true, "if", "unless"),
      },
      {
        calls: "validates\\w*|rescue_from|layout|delegate|rate_limit|protect_from_forgery",
        on: /^$/,
        read: ownMethods(false, "if", "unless", "with", "to"),
      },
      { calls: "alias_method", read: (call, file) => mentionOwn(file, call.arg(1)) },
      {
        calls: "send|public_send|__send__|try!?|respond_to\\?|method|instance_method|receive",
        read: (call, file) => file.text[call.arg(0)?.start ?? 0] === ":" && memberOfReceiver(call, file),
      },
      // A one-word name is usually an attribute, which no code defines.
      {
        text: /&:([a-z\d]+_\w+[?!]?|\w+[?!])/g,
        match: ({ 1: name = "", index }, file) =>
          file.mention("string", file.terms.member(UNKNOWN, name), { start: index }),
      },
    ],
  },
  "PHP's callables": {
    languages: ["php"],
    rules: [
      {
        text: /\[\s*(?:[\w\\]{1,200}::class|\$this),\s*['"]\w+['"]\s*\]/g,
        match: ({ index }, file) => {
          const term = callableIn(file, file.expressions.read(index));
          if (term !== undefined) file.mention("string", term, { start: index });
        },
      },
      {
        text: /\barray\(\s*(?:&?\$this|__CLASS__|(?:self|static)::class),\s*['"](\w+)['"]\s*\)/g,
        match: ({ 1: name, index }, file) => linkOwn(file, name, { start: index }),
      },
      {
        text: /['"](?:[\w\\]{0,200}\\)?([A-Z]\w*)(?:@|::)(\w+)['"]/g,
        match: ({ 1: type, 2: member, index }, file) =>
          file.link("string", { file: `${type}.php`, member }, { start: index }),
      },
      {
        calls:
          "call_user_func(?:_array)?|array_(?:map|filter|walk|reduce)|u[ak]?sort|add_(?:action|filter|shortcode)|register_shutdown_function|set_(?:error|exception)_handler",
        read: namesFunction,
      },
      { calls: "method_exists", read: namesMember(0, 1) },
    ],
  },
  "Python's dotted paths and attributes": {
    languages: ["python"],
    rules: [
      {
        text: /["'](?:[\w-]{1,40} ?= ?)?([a-z_]\w{1,60}(?:[.:][A-Za-z_]\w{0,80}){1,12})["']/g,
        match: ({ 1: path = "", index }, file) => {
          if (!NOT_A_MODULE.test(path))
            file.link("string", { module: path.replace(":", ".") }, { start: index });
        },
      },
      { calls: "ForeignKey|OneToOneField|ManyToManyField|relationship", read: relatedModel },
      { calls: "getattr|hasattr|setattr", read: namesMember(0, 1) },
      { calls: "object", on: /patch$/, read: namesMember(0, 1) },
      { calls: "object", on: /patch$/, isAnnotation: true, read: namesMember(0, 1) },
    ],
  },
  "Django's forms and admin, REST framework's serializers, Graphene": {
    languages: ["python"],
    needs: /(?:Form|Serializer|ObjectType|Admin|Inline)(?:\[\w+\])?\):/,
    rules: [
      servedField,
      {
        text: /^ {1,12}(?:list_display|readonly_fields|actions) = [([][^\])]{0,2000}/gm,
        match: ({ 0: list, index }, file) => {
          for (const each of list.matchAll(/["'](\w+)["']/g))
            linkOwn(file, each[1], { start: index + each.index });
        },
      },
    ],
  },
  "Eloquent's relations": {
    languages: ["php"],
    rules: [
      {
        calls: "with(?:Count)?|load(?:Missing|Count)?|(?:orW|w)here(?:Has|DoesntHave)",
        on: /^[A-Z$]/,
        read: namesRelation,
      },
    ],
  },
  Serde: {
    languages: ["rust"],
    needs: /#\[serde\(/,
    rules: [
      {
        text: /\b(?:default|(?:de)?serialize_with|skip_serializing_if) = "(\w+)"/g,
        match: ({ 1: name = "", index }, file) =>
          file.link("string", file.terms.member(BARE, name), { start: index }),
      },
    ],
  },
  "Spies in JavaScript": { languages: SCRIPT, rules: [{ calls: "spyOn|stub|spy", read: namesMember(0, 1) }] },
  "ASP.NET's actions": {
    languages: ["csharp"],
    rules: [{ calls: "RedirectToAction|CreatedAtAction|Action", read: namesAction }],
  },
  Reflection: {
    languages: [...JVM, "go", "csharp"],
    rules: [
      {
        calls: "get(?:Declared)?(?:Method|Field)(?<=Method|DeclaredField)|GetMethod|MethodByName",
        read: memberOfReceiver,
      },
      { calls: "MethodSource|MemberData|TestCaseSource", isAnnotation: true, read: ownMembers(0, "value") },
      {
        calls: "CircuitBreaker|Retry|RateLimiter|Bulkhead|TimeLimiter|HystrixCommand|Fallback",
        isAnnotation: true,
        read: ownMembers("fallbackMethod"),
      },
    ],
  },
};
