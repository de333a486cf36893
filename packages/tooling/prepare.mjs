// Builds every package, then copies them into bundle/, which is what an install from git or of the root tarball gets.
import { execSync } from "node:child_process";
import { assemble } from "./bundle.js";
import { root } from "./workspaces.js";

// Standard output is left to whatever npm was asked for, such as the name of a tarball.
execSync("turbo run build --output-logs=errors-only", {
  cwd: root,
  stdio: ["ignore", 2, 2],
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
});

assemble();
