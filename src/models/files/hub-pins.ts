import type { Fingerprint } from "./fingerprint.js";

export interface Pin {
  commit: string;
  files: Readonly<Record<string, Fingerprint>>;
}

/**
 * The models that the manual recommends. They are pinned so that everyone gets the same vectors and a mirror cannot
 * swap the weights.
 */
export const PINS: ReadonlyMap<string, Pin> = new Map<string, Pin>([
  [
    "Xenova/all-MiniLM-L6-v2",
    {
      commit: "751bff37182d3f1213fa05d7196b954e230abad9",
      files: {
        "config.json": { size: 650, hash: "72147e4ff4426ebedbfa2146c4a0999def51a313" },
        "tokenizer.json": { size: 711_661, hash: "c17ed520ed8438736732a54957a69306b8822215" },
        "tokenizer_config.json": { size: 366, hash: "37fca74771bc76a8e01178ce3a6055a0995f8093" },
        "onnx/model_quantized.onnx": {
          size: 22_972_370,
          hash: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        },
        "onnx/model.onnx": {
          size: 90_387_606,
          hash: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        },
      },
    },
  ],
  [
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    {
      commit: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
      files: {
        "config.json": { size: 794, hash: "88bc4f74b33a2073abc9a66cb532b889448ac3ed" },
        "tokenizer.json": { size: 711_396, hash: "688882a79f44442ddc1f60d70334a7ff5df0fb47" },
        "tokenizer_config.json": { size: 1_330, hash: "a2435fedfac32b9ad70f052d4f84007730cd3109" },
        "model.safetensors": {
          size: 90_870_598,
          hash: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        },
      },
    },
  ],
]);
