import { useEffect, useRef, useState } from "preact/hooks";
import type { Note } from "../../learning/sessions/imports.ts";
import { noteKinds } from "../../learning/sessions/note-kinds.ts";
import { groupBy, groups } from "../../stats/lists.ts";
import type { ImportListing, ImportView } from "../import-routes.ts";
import { Fault, Loaded, useApi, useWrite } from "./api.tsx";
import { Badge, Choice, Section, Table, Title, useFirst } from "./parts.tsx";
import { Blocks } from "./report/blocks.tsx";
import { addressOf, pathOf } from "./route.ts";
import { LongText } from "./sessions/transcript.tsx";

type Place = Pick<Note, "source" | "line">;
type Save = (note: Pick<Note, "kind" | "text"> & Place) => Promise<boolean>;

const placeName = ({ source, line }: Place) => `${source}:${line}`;

function NoteForm({ place, save, close }: { place: Place; save: Save; close: () => void }) {
  const [kind, setKind] = useState<Note["kind"]>(noteKinds[0]);
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const submit = async (event: Event) => {
    event.preventDefault();
    if (await save({ ...place, kind, text: field.current?.value ?? "" })) close();
  };
  return (
    <form class="controls" onSubmit={submit}>
      <input ref={field} aria-label="Note" required />
      <Choice label="Kind" value={kind} options={noteKinds} onChange={setKind} />
      <button type="submit">Save note</button>
    </form>
  );
}

function NoteText({ kind, text, author }: Note) {
  return (
    <p class="notice">
      <Badge text={kind} /> {text} <span class="muted">(by {author})</span>
    </p>
  );
}

function SourceLine(props: {
  moments: ImportView["timeline"];
  place: Place;
  notes?: Note[];
  path: string;
  saved: () => void;
}) {
  const { moments, place } = props;
  const [isWriting, setWriting] = useState(false);
  const { write, error } = useWrite();
  const toggle = useRef<HTMLButtonElement>(null);
  const close = () => {
    setWriting(false);
    toggle.current?.focus();
    props.saved();
  };
  const noteButton = (
    <button
      ref={toggle}
      type="button"
      class="link"
      aria-expanded={isWriting}
      onClick={() => setWriting(!isWriting)}
    >
      Note on {placeName(place)}
    </button>
  );
  return (
    <li data-type={moments[0]?.type}>
      {moments.map(({ label, body, abandoned }, at) => (
        <>
          <header>
            <b>
              {label} {abandoned && <Badge text="abandoned" />}
            </b>
            {at === 0 && noteButton}
          </header>
          <LongText text={body} />
        </>
      ))}
      {moments.length === 0 && noteButton}
      {props.notes?.map((note) => (
        <NoteText {...note} />
      ))}
      {isWriting && (
        <NoteForm place={place} save={(note) => write([props.path], note)} close={close} />
      )}
      <Fault error={error} />
    </li>
  );
}

function Timeline({ id, timeline }: Pick<ImportView, "timeline"> & { id: string }) {
  const path = pathOf(["imports", id, "notes"]);
  const [version, setVersion] = useState(0);
  const { value: notes = [], error } = useApi<Note[]>(path, { version });
  const [momentsAt, notesAt] = [groupBy(timeline, placeName), groupBy(notes, placeName)];
  // A note may be on a line that holds no event.
  const places = groups<Place>([...timeline, ...notes], placeName)
    .map(([{ source, line }]) => ({ source, line }))
    .sort((a, b) => a.source - b.source || a.line - b.line);
  const { shown, more } = useFirst(places, 300);
  return (
    <Section title="Timeline">
      <Fault error={error} />
      <ol class="transcript">
        {shown.map((place) => (
          <SourceLine
            key={placeName(place)}
            place={place}
            moments={momentsAt.get(placeName(place)) ?? []}
            notes={notesAt.get(placeName(place))}
            path={path}
            saved={() => setVersion((last) => last + 1)}
          />
        ))}
      </ol>
      {more}
    </Section>
  );
}

export function ImportPage({ id }: { id: string }) {
  const session = useApi<ImportView>(pathOf(["imports", id]));
  return (
    <Loaded from={session}>
      {({ summary, timeline }) => (
        <>
          <Blocks blocks={summary} />
          <Timeline id={id} timeline={timeline} />
        </>
      )}
    </Loaded>
  );
}

export function ImportList() {
  const listing = useApi<ImportListing>("imports");
  return (
    <>
      <Title text="Imported sessions" />
      <Loaded from={listing}>
        {(all) => (
          <Table header={["import", "date", "file"]}>
            {all.map(({ id, at, sources }) => (
              <tr>
                <th scope="row">
                  <a href={addressOf(["imports", id])}>{id}</a>
                </th>
                <td>{at.slice(0, 10)}</td>
                <td>{sources[0]?.name}</td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
    </>
  );
}
