import { globSync } from "node:fs";
import { pathToFileURL } from "node:url";

/** All that `src/` exports, since the agent chooses where new code goes. */
export async function load() {
  const paths = globSync("src/**/*.ts").filter((path) => !/\.(test|spec|d)\.ts$/.test(path));
  return Object.assign({}, ...(await Promise.all(paths.map((path) => import(pathToFileURL(path))))));
}

export const parcel = (changes = {}) => ({
  id: "P1",
  kg: 2,
  recipient: { firstName: "Ada", lastName: "Example", city: "Leeds" },
  status: "registered",
  registeredAt: Date.now(),
  ...changes,
});
