import { realpathSync, statfsSync } from "node:fs";

/** The file systems that several machines may share, by Linux's magic numbers. FUSE covers sshfs and virtiofs. */
const SHARED_ON_LINUX = new Map([
  [0x6969, "NFS"],
  [0x517b, "SMB"],
  [0xff534d42, "SMB"],
  [0xfe534d42, "SMB"],
  [0x01021997, "9P"],
  [0x5346414f, "AFS"],
  [0x6b414653, "AFS"],
  [0x00c36400, "Ceph"],
  [0x0bd00bd0, "Lustre"],
  [0x47504653, "GPFS"],
  [0x19830326, "BeeGFS"],
  [0x01161970, "GFS2"],
  [0x7461636f, "OCFS2"],
  [0x786f4256, "a VirtualBox share"],
  [0x65735546, "FUSE"],
]);

/** On Linux, names the path's file system if another machine may write to it. Such writes raise no events. */
export function sharedFileSystem(path: string): string | undefined {
  if (process.platform !== "linux") return undefined;
  return SHARED_ON_LINUX.get(Number(BigInt.asUintN(32, statfsSync(path, { bigint: true }).type)));
}

/** Whether the file may be on a network file system. A false positive only costs some speed. */
export function mayBeOnNetwork(path: string): boolean {
  // A mapped drive resolves to its share.
  if (process.platform === "win32") return realpathSync.native(path).startsWith("\\\\");
  if (process.platform === "linux") return sharedFileSystem(path) !== undefined;
  // Other systems assign file system numbers at load time, so only the system
  // disk's type is known to be local.
  return statfsSync(path, { bigint: true }).type !== statfsSync("/", { bigint: true }).type;
}
