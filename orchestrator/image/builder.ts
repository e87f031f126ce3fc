import { createInterface } from "node:readline";

/** One line of the engine's answer to a build or a pull. */
interface Progress {
  stream?: string;
  /** Comes at the end of each stage of a build. */
  aux?: { ID?: string };
  errorDetail?: { message?: string };
}

/** The engine answers a build or a pull with 200, and tells of a failure only in the body. */
export async function* builderOutput(input: NodeJS.ReadableStream): AsyncGenerator<Progress> {
  const lines = createInterface({ input, crlfDelay: Infinity });
  // A build that is given up breaks off after its reader has left.
  for (const emitter of [input, lines]) emitter.on("error", () => {});
  for await (const line of lines) {
    const progress: Progress = JSON.parse(line);
    if (progress.errorDetail) throw new Error(progress.errorDetail.message);
    yield progress;
  }
}

/** Quoted text is matched too, so that what it holds is passed over. */
const hereDocumentOrQuote = /\s\d*<<-?["']?[a-z_]|"(?:\\.|[^"\\])*"|'[^']*'/gi;

/** Why a case's build must not go on, judged from the line with which the builder starts a step. */
export function faultInStep(line: string, network: string): string | undefined {
  const [, word = "", rest = ""] = /^Step \d+\/\d+ : (\w+)(.*)/.exec(line) ?? [];
  const instruction = word.toUpperCase();
  // Current engines parse one, and then run the line without it, which can succeed.
  if (instruction === "RUN" && rest.match(hereDocumentOrQuote)?.some((part) => /^\s/.test(part))) {
    return "A here-document needs BuildKit. Put its text in a file, and COPY that.";
  }
  // The engine downloads from its own network, whatever the build's.
  if (instruction === "ADD" && network === "none" && /:\/\/|\$/.test(rest)) {
    return "ADD of a URL or of a variable could reach the network. Use COPY.";
  }
  return undefined;
}
