/** An encoded message, in pieces, so that nesting it does not copy megabytes of weights. */
export type Pieces = Uint8Array[];

const VARINT = 0;
const DELIMITED = 2;
const FIXED_32 = 5;

export function integerField(field: number, value: number): Pieces {
  return [tag(field, VARINT), varint(value)];
}

export function floatField(field: number, value: number): Pieces {
  const bytes = Buffer.alloc(4);
  bytes.writeFloatLE(value);
  return [tag(field, FIXED_32), bytes];
}

export function textField(field: number, text: string): Pieces {
  return nestedField(field, [Buffer.from(text)]);
}

/** Encodes a length-delimited field: a nested message, or plain bytes. */
export function nestedField(field: number, ...parts: Pieces[]): Pieces {
  const pieces = parts.flat();
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  return [tag(field, DELIMITED), varint(length), ...pieces];
}

function tag(field: number, wireType: number): Uint8Array {
  return varint(field * 8 + wireType);
}

function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Uint8Array.from([...bytes, Number(rest)]);
}
