import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{orchestrator,graders,runner-image,tests}/**/*.test.{ts,tsx}"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
