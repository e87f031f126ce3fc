import type { Readable } from "node:stream";

/** Git's pkt-line framing: four hex digits of length, which count themselves. */
export function packet(text: string): string {
  return (Buffer.byteLength(text) + 4).toString(16).padStart(4, "0") + text;
}

export const flush = "0000";

/** Undefined at a flush, and at the end of the stream. What follows stays unread. */
export async function readPacket(stream: Readable): Promise<string | undefined> {
  const length = Number.parseInt(await readText(stream, 4), 16);
  return length > 4 ? readText(stream, length - 4) : undefined;
}

async function readText(stream: Readable, bytes: number): Promise<string> {
  for (;;) {
    const chunk: Buffer | null = stream.read(bytes);
    if (chunk) return chunk.toString();
    if (!stream.readable) return "";
    await new Promise<void>((resolve) => {
      const wake = () => {
        stream.off("readable", wake).off("end", wake).off("close", wake);
        resolve();
      };
      stream.on("readable", wake).on("end", wake).on("close", wake);
    });
  }
}
