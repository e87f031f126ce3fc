import { percent } from "../../../stats/figures.ts";
import type { TrustView } from "../../review-routes.ts";
import { Loaded, useApi } from "../api.tsx";
import { Facts, Title } from "../parts.tsx";
import { Blocks } from "../report/blocks.tsx";
import { pathOf } from "../route.ts";

function factsOf({ at, minLabels, days, minPrecision, maxMisses }: TrustView["policy"]) {
  return [
    ["Policy", at ? `frozen on ${at.slice(0, 10)}` : "the default"],
    ["Labels", `${minLabels} failures and ${minLabels} sampled passes, in the last ${days} days`],
    ["Precision", `an interval that starts at ${percent(minPrecision)} or above`],
    ["Misses", `an interval that ends at ${percent(maxMisses)} or below`],
  ];
}

export function TrustPage({ sweep }: { sweep: string }) {
  const trust = useApi<TrustView>(pathOf(["sweeps", sweep, "trust"]));
  return (
    <>
      <Title text="Trust in the graders" />
      <Loaded from={trust}>
        {({ policy, tables }) => (
          <>
            <Facts facts={factsOf(policy)} />
            <Blocks blocks={tables} />
          </>
        )}
      </Loaded>
    </>
  );
}
