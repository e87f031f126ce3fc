import type { ReviewItem } from "../../../learning/review/queue.ts";
import { countOf } from "../../../stats/lists.ts";
import { Loaded, useApi } from "../api.tsx";
import { Badge, Table, Title, useFirst } from "../parts.tsx";
import { addressOf, pathOf } from "../route.ts";

function Items({ sweep, items }: { sweep: string; items: ReviewItem[] }) {
  const { shown, more } = useFirst(items, 100);
  const address = ({ id }: ReviewItem) => addressOf(["sweeps", sweep, "review", id]);
  const first = items.find(({ label }) => !label);
  return (
    <>
      <p>
        You have labelled {countOf(items, ({ revealed }) => revealed !== undefined)} of{" "}
        {items.length}. {first && <a href={address(first)}>Start reviewing</a>}
      </p>
      <Table header={["case", "check", "your label", "grader's verdict"]}>
        {shown.map((item) => (
          <tr>
            <td>{item.case}</td>
            <th scope="row">
              <a href={address(item)}>{item.check}</a> {item.judged && <Badge text="judged" />}
            </th>
            <td>{item.label?.value}</td>
            <td>
              {item.revealed ? (
                <Badge text={item.revealed.grade.verdict} />
              ) : (
                <span class="muted">hidden</span>
              )}
            </td>
          </tr>
        ))}
      </Table>
      {more}
    </>
  );
}

export function Queue({ sweep }: { sweep: string }) {
  const queue = useApi<ReviewItem[]>(pathOf(["sweeps", sweep, "review"]));
  return (
    <>
      <Title text="Review queue" />
      <p class="muted">
        Failures, split judgements and a sample of passes, shuffled. You see the grader's verdict
        once you have given your own.
      </p>
      <Loaded from={queue}>{(items) => <Items sweep={sweep} items={items} />}</Loaded>
    </>
  );
}
