import type { Guidance } from "../../runner-image/protocol/request.ts";
import type { Blobs } from "../store/blobs.ts";
import { hashOf, sha256 } from "../store/hash.ts";
import { guidanceTrees } from "../suite/guidance.ts";
import type { Arm, Preparation, Suite } from "../suite/suite.ts";
import { unpackTree } from "../suite/tree.ts";

/** One piece of an arm's guidance. Two arms have the same piece if both of these agree. */
interface Piece {
  name: string;
  hash: string;
  summary: string;
}

export interface ArmDifference {
  arm: string;
  /** Against the baseline. The baseline's own entry lists all that it has. */
  changes: (Piece & { change: "added" | "removed" | "changed" })[];
  /** An earlier arm that gives sessions exactly the same. */
  sameAs?: string;
}

function excerpt(text: string): string {
  const words = text.trim().split(/\s+/);
  const line = [...words.join(" ")];
  if (line.length <= 72) return `"${line.join("")}"`;
  return `"${line.slice(0, 56).join("")}…" (${words.length} words)`;
}

async function piecesOfGuidance(guidance: Guidance, blobs: Blobs): Promise<Piece[]> {
  const pieces: Piece[] = [];
  for (const name of ["instructions", "request", "system"] as const) {
    const text = guidance[name];
    if (text) pieces.push({ name, hash: sha256(text), summary: excerpt(text) });
  }
  for (const { name, scope, tree, description } of guidance.skills) {
    pieces.push({ name: `${scope} skill ${name}`, hash: tree, summary: excerpt(description) });
  }
  for (const { name, tree, skills } of guidance.plugins) {
    const summary = `skills: ${skills.map((skill) => skill.name).join(", ") || "none"}`;
    pieces.push({ name: `plugin ${name}`, hash: tree, summary });
  }
  for (const key of guidanceTrees) {
    const hash = guidance[key];
    if (!hash) continue;
    const paths = [...(await unpackTree(await blobs.file(hash))).keys()];
    const more = paths.length > 5 ? `, and ${paths.length - 5} more` : "";
    pieces.push({ name: `${key} files`, hash, summary: paths.slice(0, 5).join(", ") + more });
  }
  return pieces;
}

function pieceOfPreparation(prepare: Preparation): Piece {
  const { agent, stage } = prepare;
  const by = agent.host === "scripted" ? "" : `${agent.host}:${agent.model} `;
  const summary = by + excerpt(stage.turns.join(" "));
  return { name: "preparation for each rep", hash: hashOf(prepare), summary };
}

async function piecesOf({ guidance, byTag = [], prepare }: Arm, blobs: Blobs): Promise<Piece[]> {
  const pieces = await piecesOfGuidance(guidance, blobs);
  for (const { tag, guidance: added } of byTag) {
    const tagged = await piecesOfGuidance(added, blobs);
    pieces.push(...tagged.map((piece) => ({ ...piece, name: `${piece.name}, for tag ${tag}` })));
  }
  return prepare ? [...pieces, pieceOfPreparation(prepare)] : pieces;
}

function changesFrom(base: Piece[], pieces: Piece[]): ArmDifference["changes"] {
  const before = new Map(base.map(({ name, hash }) => [name, hash]));
  const names = new Set(pieces.map(({ name }) => name));
  const fresh = pieces.filter(({ name, hash }) => before.get(name) !== hash);
  const gone = base.filter(({ name }) => !names.has(name));
  return [
    ...fresh.map(
      (piece) => ({ ...piece, change: before.has(piece.name) ? "changed" : "added" }) as const,
    ),
    ...gone.map((piece) => ({ ...piece, change: "removed" }) as const),
  ];
}

export async function armDifferences(suite: Suite, blobs: Blobs): Promise<ArmDifference[]> {
  const pieces = new Map<string, Piece[]>();
  for (const arm of suite.arms) pieces.set(arm.name, await piecesOf(arm, blobs));
  const baseline = pieces.get(suite.baseline) ?? [];
  return [...pieces].map(([arm, own], index) => {
    const earlier = [...pieces].slice(0, index);
    const sameAs = earlier.find(([, other]) => changesFrom(other, own).length === 0)?.[0];
    return { arm, changes: changesFrom(arm === suite.baseline ? [] : baseline, own), sameAs };
  });
}
