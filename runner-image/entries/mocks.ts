import { serveMocks } from "../mocks/serve.ts";
import type { Mocks } from "../protocol/mocks.ts";

const send = (message: object) =>
  new Promise<void>((resolve) => process.send?.(message, () => resolve()));

process.once("message", async ({ mocks, modelUrl }: { mocks: Mocks; modelUrl: string }) => {
  await send({ port: await serveMocks(mocks, modelUrl, send) });
});
process.once("disconnect", () => process.exit());
