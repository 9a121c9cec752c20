// Everything is assembled at run time, so that no file here looks as if it holds a credential.

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const UPPER = `${LETTERS.toUpperCase()}234567`;
export const HEX = "0123456789abcdef";

/** The same random-looking text on every run. */
export function noise(length, alphabet = `${LETTERS}${LETTERS.toUpperCase()}0123456789`) {
  let state = length;
  return Array.from({ length }, () => {
    state = (state * 48271 + 11) % 2147483647;
    return alphabet[state % alphabet.length];
  }).join("");
}

export const PHRASE = ["hunter2", "prod", "9f3"].join("-");
export const JWT = [`eyJ${noise(20)}`, `eyJ${noise(50)}`, noise(43)].join(".");
export const KEY_LINES = [noise(64), noise(65).slice(1), `${noise(10)}==`];

export const header = (label = "RSA ") => `-----BEGIN ${label}PRIVATE ${"KEY"}-----`;
export const footer = (label = "RSA ") => header(label).replace("BEGIN", "END");

export const TOKENS = [
  ...["AKIA", "ABIA", "ACCA", "ASIA"].map((prefix) => ["aws-access-key", prefix + noise(16, UPPER)]),
  ["github-token", `ghp_${noise(36)}`],
  ["github-token", `github_pat_${noise(22)}_${noise(59)}`],
  ["gitlab-token", `glpat-${noise(20)}`],
  ["slack-token", `xoxb-1${noise(11, "0123456789")}-${noise(24)}`],
  ["slack-webhook", `hooks.slack.com/services/T${noise(8, UPPER)}/B${noise(10, UPPER)}/${noise(24)}`],
  ["stripe-key", `sk_live_${noise(24)}`],
  ["google-api-key", `AIza${noise(35)}`],
  ["google-client-secret", `GOCSPX-${noise(28)}`],
  ["sendgrid-key", `SG.${noise(22)}.${noise(43)}`],
  ["npm-token", `npm_${noise(36)}`],
  ["pypi-token", `pypi-AgE${noise(90)}`],
  ["hugging-face-token", `hf_${noise(34)}`],
  ["api-key", `sk-${noise(48)}`],
  ["api-key", `sk-ant-api03-${noise(90)}`],
  ["private-key", `AGE-SECRET-KEY-1${noise(58, UPPER)}`],
  ["jwt", JWT],
];
