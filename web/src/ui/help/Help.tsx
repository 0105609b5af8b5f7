// The panel with the tables and lessons of `pep9 explain`, and the keys.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { HelpTable } from "../../../generated/HelpTable";
import { Converter } from "../../draw/converter/Converter";
import { KEYED } from "../keys";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { SCROLLABLE } from "../parts/prose";
import { Tabs } from "../parts/Tabs";
import { LESSONS, LessonList, LessonPage, Matches, TablePage } from "./pages";
import { matchesOf } from "./search";

const CONVERTER = "Bits";

const KEYS: HelpTable = {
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
		["Ctrl+click", "In the terminal: go to what printed a character"],
	],
};

export function Help({ topic }: { topic: string }): JSX.Element {
	const { core, help, layout } = usePage();
	const [typed, setTyped] = useState("");
	const search = useRef<HTMLInputElement>(null);
	const body = useRef<HTMLElement>(null);

	useLayoutEffect(() => {
		const opener = document.activeElement as HTMLElement | null;
		search.current?.focus();
		return () => opener?.focus();
	}, []);
	useLayoutEffect(() => {
		setTyped("");
		body.current?.scrollTo(0, 0);
	}, [topic]);

	function turnTo(name: string | undefined): void {
		setTyped("");
		layout.turnHelpTo(name);
	}

	/** The link that was followed is about to go, and would take the focus with it. */
	function openLesson(kind: string): void {
		body.current?.focus();
		turnTo(kind);
	}

	const { lessons } = help.pages.value;
	const tables = [...help.pages.value.tables, KEYS];
	const lesson = lessons.find(({ kind }) => kind === topic);
	const table = tables.find(({ title }) => topic === "" || title === topic);
	const sought = typed.trim();

	function contents(): JSX.Element {
		if (sought !== "") {
			const found = matchesOf({ tables, lessons }, sought);
			return <Matches {...found} onChoose={openLesson} />;
		}
		if (topic === CONVERTER)
			return <Converter ask={(question) => core.connection.ask(question)} />;
		if (table) return <TablePage table={table} />;
		if (lesson) return <LessonPage lesson={lesson} />;
		return <LessonList lessons={lessons} onChoose={openLesson} />;
	}

	const title = topic === CONVERTER ? CONVERTER : (table?.title ?? LESSONS);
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
					value={typed}
					onInput={({ currentTarget }) => setTyped(currentTarget.value)}
				/>
				<Button aria-label="Close help" onClick={() => turnTo(undefined)}>
					×
				</Button>
			</header>

			<Tabs
				label="Topics"
				names={[...tables.map((it) => it.title), CONVERTER, LESSONS]}
				chosen={sought === "" ? title : ""}
				onChoose={turnTo}
			/>
			<section ref={body} class="body" aria-label={title} {...SCROLLABLE}>
				{contents()}
			</section>
		</aside>
	);
}
