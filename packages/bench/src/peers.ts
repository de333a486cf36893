import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const PREFIX = process.env.REDEAL_PEERS ?? here("../.peers");
const PACKAGES = ["python=3.12", "numpy", "scipy", "numba", "scikit-learn", "r-quantreg", "r-fixest", "r-jsonlite"];

/** One thread each. A forced OpenBLAS core type would slow NumPy unfairly, as extra certificates would Node's start. */
export const PEER_ENV: NodeJS.ProcessEnv = {
  ...process.env,
  OMP_NUM_THREADS: "1",
  OPENBLAS_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  NODE_EXTRA_CA_CERTS: undefined,
  OPENBLAS_CORETYPE: undefined,
  OPENBLAS_L2_SIZE: undefined,
};

export const PYTHON = join(PREFIX, "bin", "python");

/** A peer's process, which answers each line with milliseconds by name. */
export interface Peer {
  time(line: string): Promise<Record<string, number>>;
  close(): void;
}

function install(): void {
  for (const tool of ["micromamba", "mamba", "conda"]) {
    if (existsSync(PYTHON)) return;
    const create = ["create", "--yes", "--quiet", "--prefix", PREFIX, "--override-channels", "-c", "conda-forge"];
    spawnSync(tool, [...create, ...PACKAGES], { stdio: ["ignore", 2, 2] });
  }
}

function start(program: string, script: string, peers: string): Peer | undefined {
  if (!existsSync(program)) {
    console.error(
      `Missing peers: ${peers}. Install micromamba or conda, or set REDEAL_PEERS to an environment with them.`,
    );
    return undefined;
  }
  const child = spawn(program, [here(script)], { env: PEER_ENV, stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async time(line) {
      child.stdin.write(`${line}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error(`${peers} stopped on: ${line}`);
      return JSON.parse(value);
    },
    close: () => child.stdin.end(),
  };
}

/** Installs the peers from conda-forge if they are not there yet, and starts them. */
export function startPeers(): { python?: Peer; r?: Peer } {
  install();
  return {
    python: start(PYTHON, "../peers/serve.py", "SciPy, NumPy, Numba and scikit-learn"),
    r: start(join(PREFIX, "bin", "Rscript"), "../peers/serve.R", "R, quantreg and fixest"),
  };
}

/** The versions of the Python peers, for the record. */
export function peerVersions(): string {
  const names = ["scipy", "numpy", "numba", "scikit-learn"];
  const script = `from importlib.metadata import version; print(", ".join(f"{n} {version(n)}" for n in ${JSON.stringify(names)}))`;
  return spawnSync(PYTHON, ["-c", script], { encoding: "utf8" }).stdout?.trim() ?? "no Python peers";
}
