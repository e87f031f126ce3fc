import { counted, withCommas } from "../../../../graders/counted.ts";
import { percent } from "../../../stats/figures.ts";
import { distinct, groupBy } from "../../../stats/lists.ts";
import type { SessionListing } from "../../session-view.ts";
import { Loaded, useApi } from "../api.tsx";
import { Badge, Choice, Table, Title, useFirst } from "../parts.tsx";
import { addressOf, pathOf } from "../route.ts";

type Session = SessionListing[number];

interface Props {
  sweep: string;
  query: URLSearchParams;
}

const any = "(any)";
const blockOf = (session: Session) => JSON.stringify([session.case, session.model, session.rep]);

/** As the report counts them. */
function kindsOf({ status, passedOver, verdicts }: Session): string[] {
  if (passedOver) return ["replaced"];
  const has = (wanted: string) =>
    verdicts.some(({ axis, verdict }) => axis === "score" && verdict === wanted);
  const isUnknown = has("unknown") && status !== "invalid";
  return [status, ...(isUnknown ? ["unknown"] : []), ...(has("fail") ? ["failing"] : [])];
}

const filters: Record<string, (session: Session) => string[]> = {
  model: (session) => [session.model],
  arm: (session) => [session.arm],
  family: (session) => [session.family],
  case: (session) => [session.case],
  split: (session) => [session.split],
  check: (session) => session.verdicts.map(({ check }) => check),
  kind: kindsOf,
};

/** The report's exact tests name a check together with its case. */
function namesCheck(name: string, session: Session, check: string): boolean {
  return name === check || name === `${session.case}/${check}`;
}

function matches(session: Session, query: URLSearchParams): boolean {
  return Object.entries(filters).every(([name, valuesOf]) => {
    const wanted = query.getAll(name);
    const isWanted = (value: string) =>
      wanted.some((one) => (name === "check" ? namesCheck(one, session, value) : one === value));
    return wanted.length === 0 || valuesOf(session).some(isWanted);
  });
}

function Filters({ sweep, query, sessions }: Props & { sessions: Session[] }) {
  const current = Object.fromEntries(
    Object.keys(filters).map((name) => [name, query.getAll(name)]),
  );
  const choiceFor = ([name, valuesOf]: [string, (session: Session) => string[]]) => {
    const value = query.getAll(name).join(" and ") || any;
    const options = distinct([any, value, ...distinct(sessions.flatMap(valuesOf)).sort()]);
    const change = (picked: string) => {
      const next = { ...current, [name]: picked === any ? [] : picked };
      location.replace(addressOf(["sweeps", sweep, "sessions"], next));
    };
    return <Choice label={name} value={value} options={options} onChange={change} />;
  };
  return <div class="controls">{Object.entries(filters).map(choiceFor)}</div>;
}

function SessionRow({ sweep, query, session, peer }: Props & { session: Session; peer?: Session }) {
  const { id, status, passedOver } = session;
  const wanted = query.get("check");
  const verdicts = session.verdicts.filter(({ check, verdict }) =>
    wanted ? namesCheck(wanted, session, check) : verdict === "fail" || verdict === "unknown",
  );
  const address = (beside?: string) =>
    addressOf(["sweeps", sweep, "sessions", id ?? ""], { beside });
  return (
    <tr>
      <th scope="row">{id ? <a href={address()}>{session.case}</a> : session.case}</th>
      <td>{session.model}</td>
      <td class="figure">{session.rep}</td>
      <td>{session.arm}</td>
      <td>
        <Badge text={status} /> {passedOver && <Badge text="does not count" />}
      </td>
      <td class="figure">{percent(session.score)}</td>
      <td>
        {verdicts.map(({ check, axis, verdict }) => (
          <Badge
            text={`${verdict}: ${check}${axis === "score" ? "" : ` (${axis})`}`}
            tone={verdict}
          />
        ))}
      </td>
      <td class="figure">{id && peer && <a href={address(peer.id)}>beside {peer.arm}</a>}</td>
    </tr>
  );
}

function Sessions({ sessions, ...props }: Props & { sessions: Session[] }) {
  const { query } = props;
  const order = new Intl.Collator("en", { numeric: true });
  const matching = sessions
    .filter((session) => matches(session, query))
    .map((session) => ({ session, place: blockOf(session) + session.arm }))
    .sort((a, b) => order.compare(a.place, b.place))
    .map(({ session }) => session);
  const { shown, more } = useFirst(matching, 100);
  const blocks = groupBy(
    sessions.filter(({ id, passedOver }) => id && !passedOver),
    blockOf,
  );
  const peerOf = (session: Session) => {
    const others = blocks.get(blockOf(session))?.filter(({ arm }) => arm !== session.arm);
    const asked = others?.find(({ arm }) => query.has("arm", arm));
    return asked ?? others?.find(({ isBaseline }) => isBaseline) ?? others?.[0];
  };
  const checks = query.has("check") ? "check" : "checks not passed";
  return (
    <>
      <Filters {...props} sessions={sessions} />
      <p class="muted" role="status">
        {withCommas(matching.length)} of {counted(sessions.length, "session")}
      </p>
      <Table header={["case", "model", "rep", "arm", "status", "score", checks, "compare"]}>
        {shown.map((session) => (
          <SessionRow {...props} session={session} peer={peerOf(session)} />
        ))}
      </Table>
      {more}
    </>
  );
}

export function SessionList(props: Props) {
  const listing = useApi<SessionListing>(pathOf(["sweeps", props.sweep, "sessions"]));
  return (
    <>
      <Title text="Sessions" />
      <Loaded from={listing}>{(sessions) => <Sessions {...props} sessions={sessions} />}</Loaded>
    </>
  );
}
