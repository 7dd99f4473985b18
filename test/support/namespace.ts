import { spawnSync } from "node:child_process";

export const PATH = "/usr/sbin:/usr/bin:/sbin:/bin";

/** Arguments of `unshare` that run the command after them with loopback as its only network. */
export const ISOLATE = [process.getuid?.() === 0 ? "-n" : "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

export const hasNamespaces = spawnSync("unshare", [...ISOLATE, "true"], { env: { PATH } }).status === 0;
