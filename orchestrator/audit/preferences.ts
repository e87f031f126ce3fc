import * as z from "zod";
import { requireKnown } from "../suite/checks.ts";
import { listOf, nameField, oneOrMany, textField } from "../suite/native/fields.ts";
import type { Suite } from "../suite/suite.ts";
import { readYaml } from "../suite/yaml.ts";
import { quoteSchema } from "./quotes.ts";

const preferencesFileSchema = z.strictObject({
  labelledBy: z.enum(["model", "person"]).optional(),
  preferences: z.record(
    nameField,
    z.strictObject({
      rule: textField,
      tag: nameField.optional(),
      quotes: oneOrMany(quoteSchema).optional(),
    }),
  ),
});

export interface Preference {
  name: string;
  rule: string;
  /** It holds for the cases with this tag, so what an arm gives only them counts too. */
  tag?: string;
  /** Passages that state it, in one arm or another. */
  quotes: string[];
}

export interface Preferences {
  /** Who chose the quotes. */
  labelledBy?: "model" | "person";
  preferences: Preference[];
}

export function readPreferences(file: string, { cases }: Pick<Suite, "cases">): Preferences {
  const place = readYaml(file);
  const { labelledBy, preferences: written } = place.parse(preferencesFileSchema);
  const entries = place.at("preferences").entries(written);
  if (entries.length === 0) throw place.at("preferences").error("List at least one preference.");

  const tags = cases.flatMap((task) => task.tags);
  const preferences = entries.map(([name, { rule, tag, quotes }, here]) => {
    requireKnown(here.at("tag"), "tag", listOf(tag), tags);
    return { name, rule, tag, quotes: listOf(quotes) };
  });
  return { labelledBy, preferences };
}
