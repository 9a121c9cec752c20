const OFF = /^(off|false|no|0)$/i;

export function isBackgroundOff(): boolean {
  return OFF.test(process.env.REPOBRIEF_BACKGROUND?.trim() ?? "");
}

/** Whether a process may be left running, and be used. In CI that takes `REPOBRIEF_BACKGROUND=on`. */
export function mayStartProcess(): boolean {
  if (process.env.REPOBRIEF_BACKGROUND?.trim()) return !isBackgroundOff();
  return OFF.test(process.env.CI?.trim() || "false");
}
