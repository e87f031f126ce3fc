import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { tempFolder } from "../../tests/support/folders.ts";
import { FolderStore } from "../store/folder-store.ts";
import { processName } from "../worker/process-name.ts";
import { Claims } from "./claims.ts";

const alone = { fleet: null };

test("of commands that start together and count alone, at most one goes on", async () => {
  const store = new FolderStore(tempFolder());
  const commands = [1, 2, 3].map(() => new Claims(store));
  const tries = await Promise.allSettled(commands.map((claims) => claims.take("s", alone)));
  expect(tries.filter(({ status }) => status === "fulfilled").length).toBeLessThan(2);
  await Promise.all(commands.map((claims) => claims.endAll()));
  await new Claims(store).take("s", alone);
  await expect(new Claims(store).take("s", { fleet: "a" })).rejects.toThrow(processName);
  await new Claims(store).take("another", alone);
});

test("commands on one Redis share a sweep, and no other joins them", async () => {
  const store = new FolderStore(tempFolder());
  await new Claims(store).take("s", { fleet: "a" });
  await new Claims(store).take("s", { fleet: "a" });
  await expect(new Claims(store).take("s", { fleet: "b" })).rejects.toThrow("--force");
});

test("a dead process's claim lapses, and one from another machine takes --force once", async () => {
  const store = new FolderStore(tempFolder());
  const claimBy = (name, process) =>
    store.put(
      `sweeps/s/spend/claims/${name}.json`,
      JSON.stringify({ format: 1, process, ...alone }),
    );
  const command = async (claimant) => {
    const claims = new Claims(store);
    await claims.take("s", claimant).finally(() => claims.endAll());
  };
  await claimBy("dead", processName.replace(/:\d+:/, `:${spawnSync("true").pid}:`));
  await command(alone);
  await claimBy("far", "elsewhere.1:7:abcd");
  await expect(command(alone)).rejects.toThrow("elsewhere.1:7:abcd");
  await command({ ...alone, force: true });
  await command(alone);
});
