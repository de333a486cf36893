import { defineConfig } from "vitest/config";

// `--mode release` runs the slow checks of the packed tarballs and the built site in place of the tests.
export default defineConfig(({ mode }) => ({
  test: {
    include: [`packages/*/${mode === "release" ? "release" : "test"}/**/*.test.js`],
    // Tests load the built packages as a user's program would, without Vite's transforms.
    server: { deps: { external: [/packages\/[^/]+\/dist\//] } },
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
}));
