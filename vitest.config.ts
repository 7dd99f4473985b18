import { defineConfig } from "vitest/config";

// Most tests start real processes; these bounds only catch a hang.
const patience = (minutes: number) => ({ testTimeout: minutes * 60_000, hookTimeout: minutes * 60_000 });

export default defineConfig({
  test: {
    // Some tests mostly wait, for a timer or another process.
    maxWorkers: "150%",
    projects: [
      {
        test: {
          name: "main",
          include: ["test/**/*.test.{ts,tsx}"],
          exclude: ["test/install/**"],
          globalSetup: ["test/support/global-setup.ts"],
          // The build is run as it is, without a second transform.
          server: { deps: { external: [/\/dist\/[^/]+\.js$/] } },
          setupFiles: ["test/support/setup.ts"],
          ...patience(3),
        },
      },
      // These install the package from the registry, so they run apart from the rest.
      { test: { name: "install", include: ["test/install/*.test.ts"], ...patience(15) } },
    ],
  },
});
