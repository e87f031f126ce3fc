import pMap from "p-map";
import { writeFolder } from "../../tests/support/folders.ts";
import { runnerImage } from "../../tests/support/services.ts";
import { type Benchmark, elapsedMs } from "./benchmark.ts";
import { runOnFleet } from "./fleet.ts";
import { floor, peer, peerPackage, type Reference } from "./references.ts";

const concurrency = 4;

async function timeReference(reference: Reference, size: number): Promise<number> {
  try {
    return (await elapsedMs(() => pMap(Array(size), reference.session, { concurrency }))) / size;
  } finally {
    await reference.close?.();
  }
}

async function timeSweep(size: number): Promise<number> {
  const suite = writeFolder({
    "sweep.yaml": { reps: size, arms: { bare: {} }, models: { dry: { host: "scripted" } } },
    "cases/edit/repo/note.txt": "start\n",
    "cases/edit/case.yaml": {
      turns: ["Edit the note."],
      checks: [{ name: "short", type: "words", max: 5 }],
      scripts: { edit: { steps: [{ run: "echo edited >> note.txt" }, { say: "Done." }] } },
    },
  });
  const { wallMs, receipts } = await runOnFleet(suite, { workers: 1, concurrency });
  return wallMs / receipts.length;
}

export const sessions: Benchmark = {
  defaultSize: 200,
  sizeOf: `sessions, ${concurrency} at a time; wall time for each`,
  async run(size) {
    const image = await runnerImage();
    const floorMs = await timeReference(floor(image), size);
    const ownMs = await timeSweep(size);
    const peerMs = await timeReference(await peer(image), size);
    return [
      { name: "the floor: a container that starts Node", value: floorMs, unit: "ms" },
      { name: "Sweepyard, through Docker, Redis and S3", value: ownMs, unit: "ms" },
      { name: `${peerPackage}'s sandbox`, value: peerMs, unit: "ms" },
      { name: "Sweepyard / the floor", value: ownMs / floorMs, unit: "x", atMost: 2 },
      { name: "Sweepyard / the peer", value: ownMs / peerMs, unit: "x", atMost: 0.25 },
    ];
  },
};
