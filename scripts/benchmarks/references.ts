import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Docker from "dockerode";
import { tempFolder, writeFolder } from "../../tests/support/folders.ts";
import { exec } from "../../tests/support/stack.ts";

export interface Reference {
  session(): Promise<void>;
  close?(): Promise<void>;
}

/** Both references start Node from a snapshot, as the supervisor does, and read no extra certificates. */
const quickNode = ["NODE_OPTIONS=--snapshot-blob=/opt/sweepyard/node.blob", "NODE_EXTRA_CA_CERTS="];

/** The least that a fresh container with Node in it can cost. */
export function floor(image: string): Reference {
  const docker = new Docker();
  return {
    async session() {
      const container = await docker.createContainer({
        Image: image,
        Cmd: ["node", "-e", "0"],
        Env: quickNode,
        NetworkDisabled: true,
        HostConfig: { NetworkMode: "none" },
      });
      await container.start();
      const { StatusCode } = await container.wait();
      await container.remove();
      if (StatusCode !== 0) throw new Error(`The floor's container exited with ${StatusCode}.`);
    },
  };
}

export const peerPackage = "@vercel/agent-eval@2.2.1";

/** The peer runs whatever has this name, and cannot be given another. */
const peerImage = "node:24-slim";

const peerCommand = [
  "git init -q",
  "git add -A",
  "git -c user.name=Bench -c user.email=bench@example.com commit -qm Start",
  "echo edited >> note.txt",
  "git diff > change.diff",
].join(" && ");

/** The peer's Docker sandbox alone, with no queue, store or record, and its `apt-get` made free. */
export async function peer(image: string): Promise<Reference> {
  const { DockerSandboxManager } = await import(await installPeer());
  const restoreImage = await standInImage(image);
  return {
    async session() {
      const sandbox = await DockerSandboxManager.create();
      try {
        await sandbox.writeFiles({ "note.txt": "start\n" });
        await sandbox.runShell(peerCommand);
        const diff: string = await sandbox.readFile("change.diff");
        if (!diff.includes("+edited")) throw new Error("The peer's session made no change.");
      } finally {
        await sandbox.stop();
      }
    },
    close: restoreImage,
  };
}

async function installPeer(): Promise<string> {
  const prefix = join(process.env.SWEEPYARD_CACHE ?? tempFolder(), "tools", "agent-eval-2.2.1");
  const entry = join(prefix, "node_modules/@vercel/agent-eval/dist/lib/docker-sandbox.js");
  if (!existsSync(entry)) {
    await exec("npm", ["install", "--prefix", prefix, "--ignore-scripts", peerPackage]);
  }
  return pathToFileURL(entry).href;
}

/** Returns what gives the name back to the image that had it, if any did. */
async function standInImage(image: string): Promise<() => Promise<void>> {
  const docker = (...args: string[]) =>
    exec("docker", args, { env: { ...process.env, DOCKER_BUILDKIT: "0" } });
  const earlier = (await docker("images", "--quiet", peerImage)).stdout.trim();
  const lines = [
    `FROM ${image}`,
    "RUN ln -sf /bin/true /usr/bin/apt-get",
    `ENV HOME=/home/agent ${quickNode.join(" ")}`,
  ];
  const context = writeFolder({ Dockerfile: lines.join("\n") });
  await docker("build", "--network=none", "--tag", peerImage, context);
  return async () => {
    await (earlier ? docker("tag", earlier, peerImage) : docker("rmi", "--force", peerImage));
  };
}
