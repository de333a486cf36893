// Builds every package, then copies them into bundle/, which is what an install from git or of the root tarball gets.
import { execSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { published, root } from "./workspaces.js";

// Standard output is left to whatever npm was asked for, such as the name of a tarball.
execSync("turbo run build --output-logs=errors-only", {
  cwd: root,
  stdio: ["ignore", 2, 2],
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
});

const bundle = join(root, "bundle");
rmSync(bundle, { recursive: true, force: true });
for (const { folder, manifest } of published) {
  const target = manifest.name === "redeal" ? bundle : join(bundle, "node_modules", manifest.name);
  for (const entry of ["package.json", ...manifest.files]) {
    cpSync(join(folder, entry), join(target, entry), { recursive: true });
  }
}
