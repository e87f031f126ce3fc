import { githubSeedSchema } from "../../../runner-image/protocol/github.ts";
import type { Fixture } from "../fixture/fixture.ts";
import type { Freezer } from "../freezer.ts";
import type { Where } from "../where.ts";

/** A repository whose one commit holds a folder, less the parts of it that `leftOut` names. */
export async function repositoryOf(
  folder: string | undefined,
  where: Where,
  freezer: Freezer,
  leftOut: string[] = [],
): Promise<Fixture> {
  const { repository, defaultBranch } = githubSeedSchema.parse({});
  const history = [{ where, message: "Initial commit", folder, leftOut }];
  return (await freezer.fixture({ where, repository, defaultBranch, history })).fixture;
}
