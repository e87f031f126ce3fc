import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../errors.ts";
import { type Plan, planSchema } from "../plan/plan.ts";
import { sha256 } from "../store/hash.ts";
import { defaultSpoolFolder } from "../worker/spool.ts";

/**
 * Whoever can write to a store can write a plan, so a plan alone never gives up the container. The
 * user must ask for that, now or at an earlier launch of this very plan on this machine.
 */
export async function requireSandboxConsent(
  plan: Plan,
  { sandbox, spool = defaultSpoolFolder() }: { sandbox?: Plan["sandbox"]; spool?: string },
): Promise<void> {
  if (plan.sandbox !== "process") return;
  // Parsing gives a new plan the form in which it is read back.
  const consent = join(spool, "unisolated", sha256(JSON.stringify(planSchema.parse(plan))));
  if (sandbox === "process") {
    await mkdir(dirname(consent), { recursive: true, mode: 0o700 });
    await writeFile(consent, "");
  } else if (sandbox === "docker" || !existsSync(consent)) {
    throw new InputError(
      `${plan.id} was planned to run its scripts and checks as you, with no isolation. ` +
        `If you trust it: sweepyard resume ${plan.id} --sandbox process`,
    );
  }
}
