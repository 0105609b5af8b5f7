// A specification against the program: each case, and why it failed.
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Item } from "../../generated/Item";
import type { Results } from "../../generated/Results";
import type { MachineOptions } from "../../generated/MachineOptions";
import { files, openFile, program } from "../state/files";
import { type Progress, tests } from "../state/jobs";
import { debugTrial } from "../state/motions";
import { sentence } from "../state/notices";
import { Pane } from "./Panes";
import { prose } from "./prose";

const NOT_RUN: Partial<Progress<Results>> = {};

const rounded = (points: number): number => Math.round(points * 100) / 100;

function Case({
	item,
	settings,
}: {
	item: Item;
	settings: MachineOptions;
}): JSX.Element {
	const { name, passed, points, worth, reason, explanation, input } = item;
	return (
		<li>
			<span class={passed ? "severity" : "severity error"}>
				{passed ? "pass" : "fail"}
			</span>
			<span>{name}</span>
			<span class="quiet">
				{rounded(points)}/{rounded(worth)}
			</span>
			{!passed && reason && <p>{prose(sentence(reason))}</p>}
			{!passed && explanation && <pre>{explanation}</pre>}
			{!passed && input !== null && (
				<button
					type="button"
					class="framed"
					onClick={() => debugTrial(name, { input, inputEnds: true, settings })}
				>
					Debug this case
				</button>
			)}
		</li>
	);
}

export function Tests({ specs }: { specs: string[] }): JSX.Element {
	// Each program remembers the specification that was last chosen or looked at beside it.
	const [picked, setPicked] = useState(new Map<string, string>());
	const [{ name: file }, { name: open }] = [program.value, openFile.value];
	const pick = (name: string) => setPicked(new Map(picked).set(file, name));
	useLayoutEffect(() => void (specs.includes(open) && pick(open)), [open]);
	const own = file.replace(/\.[^.]*$/, ".toml");
	const spec =
		[picked.get(file), own].find((name) => name && specs.includes(name)) ??
		specs.at(-1) ??
		"";
	const latest = tests.progress.value;
	const {
		result,
		failure,
		stop,
		subject,
		files: tested,
	} = latest?.stop || latest?.subject.name === file ? latest : NOT_RUN;
	const tools = (
		<>
			<select
				aria-label="Specification"
				value={spec}
				onChange={({ currentTarget }) => pick(currentTarget.value)}
			>
				{specs.map((name) => (
					<option key={name}>{name}</option>
				))}
			</select>
			<button
				type="button"
				class="framed"
				onClick={() => (stop ? stop() : tests.start(spec))}
			>
				{stop ? "Stop" : "Run tests"}
			</button>
		</>
	);
	return (
		<Pane title="Tests" class="tests" tools={tools}>
			<p role="status">
				{stop && "Testing…"}
				{result &&
					`${subject?.name} scores ${rounded(result.score)} of ${rounded(result.most)}.`}
				{result && tested !== files.value && (
					<span class="quiet"> This is out of date.</span>
				)}
				{!subject && <span class="quiet">Not run on {file} yet.</span>}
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
