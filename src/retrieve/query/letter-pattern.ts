const NOT_ASCII = /[^\0-\x7f]/;
const ASCII_RANGES: Readonly<Record<string, string>> = { L: "A-Za-z", Lu: "A-Z", Ll: "a-z", N: "0-9" };

/**
 * Returns a function that picks the regular expression for a text. A Unicode class takes a millisecond or two to
 * compile, so ASCII text gets a version with plain ranges. Each `\p{…}` must be inside square brackets.
 */
export function letterPattern(source: string, flags = ""): (text: string) => RegExp {
  let ascii: RegExp | undefined;
  let unicode: RegExp | undefined;
  return (text) => {
    if (NOT_ASCII.test(text)) {
      unicode ??= new RegExp(source, `${flags}u`);
      return unicode;
    }
    ascii ??= new RegExp(
      source.replace(/\\p\{(\w+)\}/g, (_, name: string) => ASCII_RANGES[name] as string),
      flags,
    );
    return ascii;
  };
}
