import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { builderOutput, faultInStep } from "./builder.ts";

test("a failure is read from errorDetail, since newer engines may send nothing else", async () => {
  const lines = ['{"stream":"Step"}\r', '\n{"errorDetail":{"message":"denied"}}\r\n'];
  const output = builderOutput(Readable.from(lines));
  expect((await output.next()).value).toEqual({ stream: "Step" });
  await expect(output.next()).rejects.toThrow("denied");
});

test.each([
  ["RUN <<EOF", "none", /BuildKit/],
  ["run cat <<-'END' > /etc/motd", "host", /BuildKit/],
  ["ADD https://a.example/b /", "none", /network/],
  ["ADD $SOURCE /", "none", /network/],
  ["ADD https://a.example/b /", "default", /^$/],
  ["ADD data.tar /", "none", /^$/],
  [`RUN printf 'cat <<EOF' > a && echo "1 <<b" $((1 << 2)) && cat <<<word`, "none", /^$/],
])("the step %s, with the network %s", (step, network, fault) => {
  expect(faultInStep(`Step 2/3 : ${step}`, network) ?? "").toMatch(fault);
});
