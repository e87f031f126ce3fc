import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { labels } from "../orchestrator/learning/review/labels.ts";
import {
  importSession,
  notes,
  previewSession,
  withImports,
} from "../orchestrator/learning/sessions/imports.ts";
import { FolderStore } from "../orchestrator/store/folder-store.ts";
import { openBrowser, openPage, startView } from "./support/browser.ts";
import { tempFolder, writeFolder } from "./support/folders.ts";
import { storeMadeUpSweep } from "./support/stored-sweep.ts";
import { suiteWith } from "./support/suites.ts";

const folder = tempFolder();
const store = new FolderStore(folder);
const replies = { bare: "A long and winding reply.", guided: "Brief." };
const gradersReason = "The grader's own words.";

let browser, view;

beforeAll(async () => {
  const models = { mystery: { host: "scripted" } };
  await storeMadeUpSweep(store, {
    id: "s",
    suite: suiteWith({ arms: { bare: {}, guided: { request: "Be brief." } }, models, reps: 2 }),
    grade: () => ({ verdict: "fail", reason: gradersReason }),
    events: ({ arm }) => [
      { type: "message", text: replies[arm.name] },
      { type: "turn-end", reply: replies[arm.name] },
    ],
  });
  const env = { SWEEPYARD_AUTHOR: "test" };
  [browser, view] = await Promise.all([openBrowser(), startView(["--store", folder], { env })]);
});

afterAll(() => browser?.close());

const api = (path) => `${view.url}api/sweeps/s/${path}`;
const read = async (path) => (await fetch(api(path))).text();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();
const idIn = (page) => page.url().split("/").at(-1);

function post(path, body, origin = new URL(view.url).origin) {
  return fetch(api(path), { method: "POST", headers: origin ? { origin } : {}, body });
}

test("another site's page cannot write, even with the viewer's whole address", async () => {
  const site = createServer((_, response) => response.end("Another site."));
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => site.close().closeAllConnections());
  const page = await openPage(browser, `http://127.0.0.1:${site.address().port}/`);
  const path = `review/${JSON.parse(await read("review"))[0].id}`;
  const body = JSON.stringify({ value: "skip" });

  await page.evaluate(
    ([url, body]) => fetch(url, { method: "POST", mode: "no-cors", body }).catch(() => {}),
    [api(path), body],
  );
  const submitted = page.waitForResponse((response) => response.request().isNavigationRequest());
  await page.evaluate((action) => {
    const form = Object.assign(document.createElement("form"), {
      action,
      method: "post",
      enctype: "text/plain",
    });
    form.append(
      Object.assign(document.createElement("input"), {
        name: '{"value":"skip","reason":"',
        value: '"}',
      }),
    );
    document.body.appendChild(form).submit();
  }, api(path));
  expect((await submitted).status()).toBe(403);
  for (const origin of ["", "null"]) expect((await post(path, body, origin)).status).toBe(403);
  expect((await fetch(view.url)).headers.get("X-Frame-Options")).toBe("DENY");
  expect((await post(path, '{"value":"splendid"}')).status).toBe(400);
  expect(await labels.read(store)).toEqual([]);

  expect((await post(path, body)).status).toBe(200);
  expect(await labels.read(store)).toMatchObject([{ value: "skip", author: "test" }]);
});

test("the verdict comes only after the label, which trust then counts", async () => {
  const page = await openPage(browser, `${view.url}#/sweeps/s/review`);
  await follow(page, "Start reviewing");
  await page.getByRole("region", { name: "Transcript" }).waitFor();
  const id = idIn(page);
  expect((await read("review")) + (await read(`review/${id}`))).not.toMatch(
    /own words|fail|bare|guided|mystery/,
  );

  await press(page, "Defect");
  await page
    .getByRole("region", { name: "The grader's verdict" })
    .getByText(gradersReason)
    .waitFor();
  await press(page, "Expected");
  await page.getByRole("alert").getByText("needs a reason").waitFor();
  await page.getByLabel("Reason").fill("I misread it.");
  await press(page, "Expected");
  await page.getByRole("button", { name: "Expected", pressed: true }).waitFor();
  expect(await labels.read(store, id)).toMatchObject([
    { value: "defect", blind: true },
    { value: "expected", blind: false, withdraws: 1, reason: "I misread it." },
  ]);

  await follow(page, "Next item");
  await page.getByRole("button", { name: "Expected", pressed: false }).waitFor();
  expect(await page.getByText(gradersReason).count()).toBe(0);
  await follow(page, "Trust");
  await page.getByRole("row", { name: /short.*advisory.*0\/1/ }).waitFor();
});

test("arm, model and cost come only after the choice", async () => {
  const page = await openPage(browser, `${view.url}#/sweeps/s/compare`);
  await press(page, "Open comparison");
  await follow(page, "Start comparing");
  const chooseBrief = async () => {
    await page.getByRole("button", { name: "Tie" }).waitFor();
    const side = await page
      .getByRole("article")
      .filter({ hasText: replies.guided })
      .getAttribute("aria-label");
    await press(page, `${side} is better`);
    await page.getByRole("button", { name: "Reveal" }).waitFor();
    return side;
  };
  const pair = `compare/${idIn(page)}`;
  expect((await post(`${pair}/reveal`)).status).toBe(400);
  const side = await chooseBrief();
  expect(await read(pair)).not.toMatch(/bare|guided|mystery|costUsd/);
  await press(page, "Reveal");
  await page.getByText(`${side} was guided`).waitFor();

  await follow(page, "Next pair");
  await chooseBrief();
  await follow(page, "All pairs");
  await press(page, "Reveal all");
  expect(await page.locator("dt:text('guided preferred') + dd").textContent()).toBe("2");
});

test("an import is served only when asked for, and a line of it takes a note", async () => {
  const records = [
    { type: "session", version: 3, id: "s", cwd: "/work" },
    {
      type: "message",
      id: "a",
      parentId: null,
      message: { role: "user", content: "<b>Fix</b> it." },
    },
  ];
  const file = records.map((record) => `${JSON.stringify(record)}\n`).join("");
  const session = join(writeFolder({ "pi.jsonl": file }), "pi.jsonl");
  const selection = { session, children: [], attachments: [] };
  const { digest } = await previewSession(selection);
  const id = await withImports(folder, (own) => importSession(own, selection, digest));
  expect(await (await fetch(`${view.url}api/imports/${id}`)).text()).toContain("only by");

  const open = await startView(["--store", folder, "--imports", folder]);
  const page = await openPage(browser, open.url);
  await follow(page, "Imported sessions");
  await follow(page, id);
  await press(page, "Note on 1:2");
  await page.getByRole("textbox", { name: "Note" }).fill("<i>Vague</i>");
  await page.keyboard.press("Enter");
  await page
    .getByRole("listitem")
    .filter({ hasText: "<b>Fix</b> it." })
    .getByText("<i>Vague</i>")
    .waitFor();
  expect(await withImports(folder, (own) => notes.read(own, id))).toMatchObject([
    { source: 1, line: 2, kind: "finding", text: "<i>Vague</i>" },
  ]);
});
