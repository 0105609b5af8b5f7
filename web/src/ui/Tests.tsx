// A specification against the program: each case, and why it failed.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Item } from "../../generated/Item";
import type { Settings } from "../../generated/Settings";
import { files, program } from "../state/files";
import { tests } from "../state/jobs";
import { launch } from "../state/run";
import { Pane } from "./Panes";

const rounded = (points: number): number => Math.round(points * 100) / 100;

function Case({ item, settings }: { item: Item; settings: Settings }): JSX.Element {
  const { name, passed, points, worth, reason, explanation, input } = item;
  return (
    <li>
      <span class={passed ? "severity" : "severity error"}>{passed ? "pass" : "fail"}</span>
      <span>{name}</span>
      <span class="quiet">
        {rounded(points)}/{rounded(worth)}
      </span>
      {!passed && <pre>{explanation || reason}</pre>}
      {!passed && input !== null && (
        <button type="button" class="framed" onClick={() => launch(true, { input, inputEnds: true, settings })}>
          Debug this case
        </button>
      )}
    </li>
  );
}

export function Tests({ specs }: { specs: string[] }): JSX.Element {
  const [picked, pick] = useState("");
  const own = program.value.name.replace(/\.[^.]*$/, ".toml");
  const spec = [picked, own].find((name) => specs.includes(name)) ?? specs.at(-1) ?? "";
  const { result, failure, stop, subject, files: tested } = tests.progress.value ?? {};
  const tools = (
    <>
      <select aria-label="Specification" value={spec} onChange={({ currentTarget }) => pick(currentTarget.value)}>
        {specs.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <button type="button" class="framed" onClick={() => (stop ? stop() : tests.start(spec))}>
        {stop ? "Stop" : "Run tests"}
      </button>
    </>
  );
  return (
    <Pane title="Tests" class="tests" tools={tools}>
      <p role="status">
        {stop && "Testing…"}
        {result && `${subject?.name} scores ${rounded(result.score)} of ${rounded(result.most)}.`}
        {result && tested !== files.value && <span class="quiet"> This is out of date.</span>}
        {!subject && <span class="quiet">Not run yet.</span>}
      </p>
      {(failure || result?.remarks) && <pre>{failure ?? result?.remarks}</pre>}
      <ul aria-label="Cases">
        {result?.items.map((item) => (
          <Case key={item.name} item={item} settings={result.settings} />
        ))}
      </ul>
    </Pane>
  );
}
