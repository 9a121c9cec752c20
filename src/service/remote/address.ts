import { resolve } from "node:path";
import { RepobriefError } from "../../core/errors.js";
import { escapeControls } from "../../text/wording.js";

/** What to fetch. Neither `url` nor `ref` can be taken for a git option or name a program. */
export interface RemoteAddress {
  url: string;
  /** The URL without a password or a token, for messages and for the cache. */
  label: string;
  /** A branch, a tag or a commit's full id. `HEAD` is the default branch. */
  ref: string;
}

const SHORTHAND = /^[A-Za-z\d][\w-]*\/[\w.-]+$/;
const WITHOUT_SCHEME = /^(?:[A-Za-z\d][\w-]*\.)+[a-z]{2,}\/[^:]+$/i;
/** A host or a user may not start with a dash, which ssh would read as an option. */
const URL_FORM =
  /^(?:(?:https?|ssh|git):\/\/(?:\w[^/\s]*@)?(?:\w[\w.-]*|\[[\da-f:]+\])(?::\d+)?|file:\/\/)\/\S*$/i;
const SCP_FORM = /^(?:\w[\w.-]*@)?\w[\w.-]+:(?!\/\/)[\w~/.][^\s:]*$/;
const FOLDER = /^(?:\.{1,2}(?:[/\\]|$)|\/|[A-Za-z]:[/\\])/;
/** A branch's or a commit's page on GitHub or GitLab. */
const WEB_PAGE =
  /^(https?:\/\/(?:[^/]*@)?github\.com\/[^/]+\/[^/]+|https?:\/\/.+(?=\/-\/))(?:\/-)?\/(?:tree|commit)\/(.+)$/;
/** Matches a plain ref, and no option, refspec, pattern or expression such as `HEAD~2`. */
const REF = /^(?![-+/])(?!.*(?:\.\.|@\{))[^\s\p{Cc}:*?[\\^~]+$/u;

export function parseAddress(typed: string, ref?: string): RemoteAddress {
  const address = urlOf(typed.trim());
  const [, url = address, refOfPage] = WEB_PAGE.exec(address) ?? [];
  const wanted = ref ?? refOfPage?.replaceAll(/%2f/gi, "/") ?? "HEAD";
  if (!REF.test(wanted))
    throw new RepobriefError(
      "invalid_request",
      `${JSON.stringify(wanted)} cannot be fetched from a remote repository.`,
      "Name a branch, a tag or a commit's full id.",
    );
  return { url, label: withoutCredentials(url), ref: wanted };
}

function urlOf(typed: string): string {
  const isPlain = !/\p{Cc}/u.test(typed);
  if (isPlain && FOLDER.test(typed)) return resolve(typed);
  const address = typed.replace(/^(https?:.*?)\/*(?:[?#].*)?$/, "$1");
  if (SHORTHAND.test(address)) return `https://github.com/${address.replace(/\.git$/, "")}.git`;
  if (isPlain && (URL_FORM.test(address) || SCP_FORM.test(address))) return address;
  if (WITHOUT_SCHEME.test(address)) return urlOf(`https://${address}`);
  throw new RepobriefError(
    "invalid_request",
    `"${escapeControls(withoutCredentials(typed))}" is not the address of a git repository.`,
    "Give an https or ssh address, owner/name for GitHub, or a folder that starts with ./ or /.",
  );
}

/** Removes passwords from URLs. Over HTTP the user name goes too, because it may be a token. */
export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/gi, "$1").replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, "$1@");
}
