const OFF = /^(off|false|no|0)$/i;
const USUAL_INDEX = /^$|\.git[\\/](.+[\\/])?index$/;

export function isBackgroundOff(): boolean {
  return OFF.test(process.env.REPOBRIEF_BACKGROUND?.trim() ?? "");
}

/** Whether a resident process may be started or used. In CI that requires `REPOBRIEF_BACKGROUND=on`. */
export function mayStartProcess(): boolean {
  // A git hook's temporary index belongs to this command alone, so it must not reach a shared process.
  if (!USUAL_INDEX.test(process.env.GIT_INDEX_FILE ?? "")) return false;
  if (process.env.REPOBRIEF_BACKGROUND?.trim()) return !isBackgroundOff();
  return OFF.test(process.env.CI?.trim() || "false");
}
