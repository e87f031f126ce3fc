import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{orchestrator,graders,runner-image,tests}/**/*.test.{ts,tsx}"],
    globalSetup: "tests/support/global-setup.ts",
    setupFiles: "tests/support/file-setup.ts",
    // Most of these tests wait on other processes, so even two cores keep three files busy.
    maxWorkers: 3,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
