import { posix } from "node:path";
import { type Fields, fieldsOf, listOf } from "../../runner-image/hosts/fields.ts";
import type { HostName, Step } from "../../runner-image/protocol/request.ts";
import { shellWord } from "../../runner-image/protocol/shell-word.ts";

/** What the model does next. A tool whose input is a string is one of OpenAI's custom tools. */
export type Move = { text: string } | { tool: string; input: Fields | string; isRepeat?: true };

interface Context {
  host: HostName;
  request: Fields;
  /** The request as JSON. */
  text: string;
  /** Codex offers most models one tool, which runs JavaScript that calls the others. */
  isCodeMode: boolean;
}

const literal = (text: string) => text.replace(/[^\w-]/g, "\\$&");
const longWaitMs = 600_000;

/** Undefined for a skill that the request does not offer. */
export function moveFor(step: Step, context: Context): Move | undefined {
  if ("say" in step) return { text: step.say };
  if ("tool" in step) return step;
  if ("run" in step) return shell(step.run, context);
  if ("write" in step) return write(step.write, step.content, context);
  return loadSkill(step.skill, context);
}

/** What must come before the next step, because the host did not finish the last one. */
export function followUps(last: Move | undefined, context: Context): Move[] {
  if (context.host === "claude-code") return rewrite(last, context);
  const poll = context.host === "codex" && pollFor(context);
  return poll ? [poll] : [];
}

/** With some models, Claude Code writes over a file only once it has been read. */
function rewrite(last: Move | undefined, { request }: Context): Move[] {
  if (!last || !("tool" in last) || last.tool !== "Write" || last.isRepeat) return [];
  const result =
    JSON.stringify(listOf(request.messages).findLast(({ role }) => role === "user")) ?? "";
  if (!/<tool_use_error>File has (not been read|been modified)/.test(result)) return [];
  return [
    { tool: "Read", input: { file_path: fieldsOf(last.input).file_path } },
    { ...last, isRepeat: true },
  ];
}

/** Codex hands a slow command back unfinished. */
function pollFor(context: Context): Move | undefined {
  const output =
    JSON.stringify(
      listOf(context.request.input).findLast((item) => item.role !== "developer")?.output,
    ) ?? "";
  const cell = /^[^\\]{0,40}Script running with cell ID (\w+)/.exec(output)?.[1];
  if (cell) return { tool: "wait", input: { cell_id: cell, yield_time_ms: longWaitMs } };
  const running = /Process running with session ID (\d+)|\\"session_id\\":(\d+)/.exec(output);
  if (!running) return undefined;
  const input = {
    session_id: Number(running[1] ?? running[2]),
    chars: "",
    yield_time_ms: longWaitMs,
  };
  return codexCall("write_stdin", input, context);
}

function codexCall(tool: string, input: Fields | string, { isCodeMode }: Context): Move {
  if (!isCodeMode) return { tool, input };
  return { tool: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}))` };
}

function shell(command: string, context: Context): Move {
  if (context.host === "codex") return codexCall("exec_command", { cmd: command }, context);
  return { tool: context.host === "pi" ? "bash" : "Bash", input: { command } };
}

function write(path: string, content: string, context: Context): Move {
  if (context.host === "pi") return { tool: "write", input: { path, content } };
  if (context.host !== "codex") return { tool: "Write", input: { file_path: path, content } };
  // A patch cannot say these things, and a model that Codex does not know gets no patch tool.
  if (
    !content.endsWith("\n") ||
    content.includes("\r") ||
    !/"name":"apply_patch"|apply_patch\(/.test(context.text)
  ) {
    return shell(
      `mkdir -p ${shellWord(posix.dirname(path))} && printf %s ${shellWord(content)} > ${shellWord(path)}`,
      context,
    );
  }
  const lines = content
    .slice(0, -1)
    .split("\n")
    .map((line) => `+${line}`);
  const patch = ["*** Begin Patch", `*** Add File: ${path}`, ...lines, "*** End Patch"];
  return codexCall("apply_patch", patch.join("\n"), context);
}

/** Finds the skill in the request, as a model would have to. */
function loadSkill(name: string, context: Context): Move | undefined {
  if (context.host === "claude-code") {
    const skill = new RegExp(`\\\\n- ((?:[\\w.-]+:)?${literal(name)})(?::|\\\\n|")`).exec(
      context.text,
    )?.[1];
    return skill ? { tool: "Skill", input: { skill } } : undefined;
  }
  const listed = new RegExp(`[\\w./-]*/${literal(name)}/SKILL\\.md`).exec(context.text)?.[0];
  // Codex shortens a path to an alias for its folder, which it defines nearby.
  const path = listed?.replace(
    /^\w+/,
    (alias) => new RegExp(`\`${alias}\` = \`([^\`]+)\``).exec(context.text)?.[1] ?? alias,
  );
  if (!path) return undefined;
  return context.host === "pi"
    ? { tool: "read", input: { path } }
    : shell(`cat ${shellWord(path)}`, context);
}
