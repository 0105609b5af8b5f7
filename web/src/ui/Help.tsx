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
import { prose } from "./prose";

const LESSONS = "Mistakes";
const KEYS: Table = {
	title: "Keys",
	note: "On a Mac, Cmd serves for Ctrl. Where the browser keeps a key for itself, use the button or the menu.",
	codes: 1,
	headings: ["Key", "Command"],
	rows: [
		...KEYED.map(({ key, name }) => [key ?? "", name]),
		[
			"Ctrl+Space",
			"Completion. Choose with the arrows, and take with Tab or Enter",
		],
		["Esc, Tab", "Leave the editor"],
		[
			"← → Enter",
			"In the terminal: choose a character, and go to what printed it",
		],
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

export function LessonLink({
	kind,
}: {
	kind: string | null;
}): JSX.Element | null {
	if (!kind || !pages.value.lessons.some((lesson) => lesson.kind === kind))
		return null;
	return (
		<button type="button" class="link" onClick={() => turnTo(kind)}>
			Read the lesson
		</button>
	);
}

function LessonPage({
	summary,
	explanation,
	wrong,
	right,
}: Lesson): JSX.Element {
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

function TablePage({ note, codes, headings: all, rows }: Table): JSX.Element {
	const headings = all.filter(Boolean);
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
							{row.slice(0, headings.length).map((text, at) => (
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

function LessonList({ lessons }: { lessons: Lesson[] }): JSX.Element {
	return (
		<>
			{lessons.map(({ kind, summary }) => (
				<p key={kind}>
					<button type="button" class="link" onClick={() => turnTo(kind)}>
						{kind}
					</button>
					<br />
					{prose(summary)}
				</p>
			))}
		</>
	);
}

function Matches({
	sought,
	tables,
	lessons,
}: Pages & { sought: string }): JSX.Element {
	const fits = (texts: string[]) =>
		texts.join(" ").toLowerCase().includes(sought.toLowerCase());
	const found = tables
		.map((it) => ({ ...it, rows: it.rows.filter(fits) }))
		.filter(({ rows }) => rows.length > 0);
	const taught = lessons.filter(({ kind, summary }) => fits([kind, summary]));
	return (
		<>
			{found.map((table) => [
				<h3 key="title">{table.title}</h3>,
				<TablePage key="table" {...table} />,
			])}
			{taught.length > 0 && <h3>{LESSONS}</h3>}
			<LessonList lessons={taught} />
			{found.length + taught.length === 0 && (
				<p role="status">Nothing matches.</p>
			)}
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
	const table =
		topic === "" ? tables[0] : tables.find(({ title }) => title === topic);
	const isSeeking = sought.trim() !== "";
	const choose = (name: string) => {
		setSought("");
		turnTo(name);
	};
	useLayoutEffect(() => setSought(""), [topic]);
	const names = [...tables.map(({ title }) => title), LESSONS];
	return (
		<aside
			class="help"
			aria-label="Help"
			onKeyDown={({ key }) => key === "Escape" && turnTo(undefined)}
		>
			<header>
				<h2>Help</h2>
				<input
					ref={search}
					aria-label="Search"
					placeholder="Search"
					value={sought}
					onInput={({ currentTarget }) => setSought(currentTarget.value)}
				/>
				<button
					type="button"
					aria-label="Close help"
					onClick={() => turnTo(undefined)}
				>
					×
				</button>
			</header>
			<Tabs
				label="Topics"
				names={names}
				chosen={isSeeking ? "" : (table?.title ?? LESSONS)}
				onChoose={choose}
			/>
			<section
				key={topic}
				class="body"
				aria-label={table?.title ?? LESSONS}
				{...SCROLLABLE}
			>
				{isSeeking && (
					<Matches sought={sought.trim()} tables={tables} lessons={lessons} />
				)}
				{!isSeeking && table && <TablePage {...table} />}
				{!isSeeking && lesson && <LessonPage {...lesson} />}
				{!isSeeking && topic === LESSONS && <LessonList lessons={lessons} />}
			</section>
		</aside>
	);
}
