// The tables and lessons of `pep9 explain`, and the keys.
import { effect, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Help as Pages } from "../../generated/Help";
import type { Lesson } from "../../generated/Lesson";
import type { Table } from "../../generated/Table";
import { core } from "../state/core";
import { helpTopic } from "../state/layout";
import { report } from "../state/notices";
import { KEYED } from "./commands";
import { SCROLLABLE, Tabs } from "./Panes";

const LESSONS = "Mistakes";
const KEYS: Table = {
  title: "Keys",
  note: "On a Mac, Cmd serves for Ctrl. Where the browser keeps a key for itself, use the button or the menu.",
  codes: 1,
  headings: ["Key", "Command"],
  rows: [
    ...KEYED.map(({ key, name }) => [key ?? "", name]),
    ["Ctrl+Space", "Completion. Choose with the arrows, and take with Tab or Enter"],
    ["Esc, Tab", "Leave the editor"],
    ["← → Enter", "In the terminal: choose a character, and go to what printed it"],
  ],
};

const pages = signal<Pages>({ tables: [], lessons: [] });
effect(() => {
  core.value.ask({ ask: "help" }).then((answer) => {
    pages.value = answer;
  }, report);
});

function turnTo(topic: string | undefined): void {
  helpTopic.value = topic;
}

export function LessonLink({ kind }: { kind: string | null }): JSX.Element | null {
  if (!kind || !pages.value.lessons.some((lesson) => lesson.kind === kind)) return null;
  return (
    <button type="button" class="link" onClick={() => turnTo(kind)}>
      Read the lesson
    </button>
  );
}

/** The core puts code between backticks. */
export const prose = (text: string) =>
  text.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));

function LessonPage({ summary, explanation, wrong, right }: Lesson): JSX.Element {
  return (
    <article>
      <h3>{prose(summary)}</h3>
      {explanation.split("\n\n").map((text) => (
        <p key={text}>{prose(text)}</p>
      ))}
      <h4>With the mistake</h4>
      <pre>{wrong}</pre>
      <h4>Mended</h4>
      <pre>{right}</pre>
    </article>
  );
}

function TablePage({ note, codes, headings, rows }: Table): JSX.Element {
  return (
    <>
      <p class="quiet">{prose(note)}</p>
      <table>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.join()}>
              {row.map((text, at) => (
                <td key={headings[at]} class={at < codes ? "notation" : ""}>
                  {at < codes ? text : prose(text)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

export function Help({ topic }: { topic: string }): JSX.Element {
  const [sought, setSought] = useState("");
  const search = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    search.current?.focus();
    return () => opener?.focus();
  }, []);
  const { lessons } = pages.value;
  const tables = [...pages.value.tables, KEYS];
  const lesson = lessons.find(({ kind }) => kind === topic);
  const table = topic === "" ? tables[0] : tables.find(({ title }) => title === topic);
  const fits = (texts: string[]) => texts.join(" ").toLowerCase().includes(sought.trim().toLowerCase());
  const names = [...tables.map(({ title }) => title), LESSONS];
  return (
    <aside class="help" aria-label="Help" onKeyDown={({ key }) => key === "Escape" && turnTo(undefined)}>
      <header>
        <h2>Help</h2>
        <input
          ref={search}
          aria-label="Filter"
          placeholder="Filter"
          onInput={({ currentTarget }) => setSought(currentTarget.value)}
        />
        <button type="button" aria-label="Close help" onClick={() => turnTo(undefined)}>
          ×
        </button>
      </header>
      <Tabs label="Topics" names={names} chosen={table?.title ?? LESSONS} onChoose={turnTo} />
      <section key={topic} class="body" aria-label={table?.title ?? LESSONS} {...SCROLLABLE}>
        {table && <TablePage {...table} rows={table.rows.filter(fits)} />}
        {lesson && <LessonPage {...lesson} />}
        {topic === LESSONS &&
          lessons
            .filter(({ kind, summary }) => fits([kind, summary]))
            .map(({ kind, summary }) => (
              <p key={kind}>
                <button type="button" class="link" onClick={() => turnTo(kind)}>
                  {kind}
                </button>
                <br />
                {prose(summary)}
              </p>
            ))}
      </section>
    </aside>
  );
}
