import { expect, test } from "vitest";
import { codexFormat } from "./codex.ts";
import { usageIn } from "./usage.ts";

const usage = { input_tokens: 100, output_tokens: 7 };
const count = {
  type: "event_msg",
  payload: { type: "token_count", info: { total_token_usage: usage, last_token_usage: usage } },
};
const record = {
  type: "token_usage_record",
  payload: { response_id: "r1", usage, thread_token_usage: usage },
};

function rowsOf(records) {
  const read = codexFormat.reader();
  return records.map((one, place) => ({ ...read(one), line: place + 1 }));
}

test.each([
  ["the record first", [[record, count]]],
  ["the count first", [[count, record]]],
  ["the count in an earlier file", [[count], [record]]],
])("a request that Codex tells of in two ways counts once, with %s", (_, files) => {
  expect(usageIn(files.map(rowsOf))).toMatchObject({ calls: 1, total: { input: 100, output: 7 } });
});
