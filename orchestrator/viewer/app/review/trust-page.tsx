import type { Share } from "../../../learning/review/trust.ts";
import { listed, percent, span } from "../../../stats/figures.ts";
import type { TrustView } from "../../review-routes.ts";
import { Loaded, useApi } from "../api.tsx";
import { Badge, Table, Title } from "../parts.tsx";
import { pathOf } from "../route.ts";

function ShareCell({ count, of, low, high }: Share) {
  return <td class="figure">{of === 0 ? "-" : `${count}/${of} (${span(low, high)})`}</td>;
}

function Graders({ policy, graders }: TrustView) {
  const frozen = policy.at ? `frozen on ${policy.at.slice(0, 10)}` : "by default";
  return (
    <>
      <p class="muted">
        Precision is the share of a grader's failures that reviewers called defects, and misses the
        share of its sampled passes, with 95% intervals. The policy, {frozen}: {policy.minLabels}{" "}
        labels of each from the last {policy.days} days, precision of at least{" "}
        {percent(policy.minPrecision)} and misses of at most {percent(policy.maxMisses)}, across the
        whole interval.
      </p>
      <Table
        header={["checks", "grader", "standing", "precision", "misses", "unresolved", "lapsed"]}
      >
        {graders
          .toSorted((a, b) => Number(b.judged) - Number(a.judged))
          .map((one) => (
            <tr>
              <th scope="row">
                {listed(one.checks)} {one.judged && <Badge text="judged" />}
              </th>
              <td>
                <code>{one.grader}</code>
              </td>
              <td>
                <Badge text={one.standing} /> <span class="muted">{one.reason}</span>
              </td>
              <ShareCell {...one.precision} />
              <ShareCell {...one.misses} />
              <td>{one.unresolved}</td>
              <td>{one.lapsed}</td>
            </tr>
          ))}
      </Table>
    </>
  );
}

export function TrustPage({ sweep }: { sweep: string }) {
  const trust = useApi<TrustView>(pathOf(["sweeps", sweep, "trust"]));
  return (
    <>
      <Title text="Trust in the graders" />
      <Loaded from={trust}>{(value) => <Graders {...value} />}</Loaded>
    </>
  );
}
