import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../orchestrator/package-root.ts";
import { pages, textOf } from "./support/examples.ts";

function anchorsOf(page) {
  return [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(packageRoot, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(pages)("each link in %s leads to a file and a heading", (page) => {
  const links = [...textOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
});

test("the README lists every page", () => {
  expect(pages.filter((page) => !textOf("README.md").includes(`(${page})`))).toEqual(["README.md"]);
});
