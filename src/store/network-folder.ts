import { realpathSync, statfsSync } from "node:fs";

/** Linux's magic numbers of the file systems that several machines may share. FUSE covers sshfs and virtiofs. */
const SHARED_ON_LINUX = new Set(
  Object.values({
    nfs: 0x6969,
    smb: 0x517b,
    cifs: 0xff534d42,
    smb2: 0xfe534d42,
    plan9: 0x01021997,
    openafs: 0x5346414f,
    kafs: 0x6b414653,
    ceph: 0x00c36400,
    lustre: 0x0bd00bd0,
    gpfs: 0x47504653,
    beegfs: 0x19830326,
    gfs2: 0x01161970,
    ocfs2: 0x7461636f,
    vboxsf: 0x786f4256,
    fuse: 0x65735546,
  }),
);

/** Whether the file may be on a network file system. A false positive only costs some speed. */
export function mayBeOnNetwork(path: string): boolean {
  // A mapped drive resolves to its share.
  if (process.platform === "win32") return realpathSync.native(path).startsWith("\\\\");
  const { type } = statfsSync(path, { bigint: true });
  if (process.platform === "linux") return SHARED_ON_LINUX.has(Number(BigInt.asUintN(32, type)));
  // Other systems assign file system numbers at load time, so only the system
  // disk's type is known to be local.
  return type !== statfsSync("/", { bigint: true }).type;
}
