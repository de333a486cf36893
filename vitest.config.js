import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["packages/*/test/**/*.test.{js,ts}"],
    // Tests load the built packages as a user's program would, without Vite's transforms.
    server: { deps: { external: [/packages\/[^/]+\/dist\//] } },
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
