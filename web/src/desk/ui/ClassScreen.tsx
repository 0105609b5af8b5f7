// The table of students, with all that concerns the whole class beside it.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { StudentRow } from "../../../generated/StudentRow";
import { Button } from "../../ui/parts/Button";
import { prose } from "../../ui/parts/prose";
import type { Grading } from "../grading";
import { manualCell } from "../marks";
import { lacksMark } from "../view";
import { notesIn } from "../wording";
import { useDesk, useKeys, useWords } from "./context";
import { FilesSection } from "./Files";
import { HandBack } from "./HandBack";
import { Histogram } from "./Histogram";
import { Changes, Groups, Pairs, Strays } from "./Summaries";

/** More would crowd the row. The student's own screen has them all. */
const MOST_DOTS = 20;
/** A long table is drawn a piece at a time, so that the page answers meanwhile. */
const ROWS_AT_A_TIME = 30;

function Dots({
	grading,
	passed,
}: {
	grading: Grading;
	passed: boolean[];
}): JSX.Element | null {
	if (passed.length === 0 || passed.length > MOST_DOTS) return null;
	const label = `${passed.filter(Boolean).length} of ${passed.length} passed`;
	return (
		<span class="desk-dots" role="img" aria-label={label}>
			{grading.rubric.items.map(({ name }, at) => (
				<span key={at} title={name} class={passed[at] ? "passed" : "missed"}>
					{passed[at] ? "✓" : "✗"}
				</span>
			))}
		</span>
	);
}

function Row({
	grading,
	row,
}: {
	grading: Grading;
	row: StudentRow;
}): JSX.Element {
	const { classroom, view } = useDesk();
	const words = useWords(row);
	const cells = classroom.marks.of(row.id);
	const typed = ["override", "adjust"].flatMap((it) =>
		cells[it] ? `${it} ${cells[it]}` : [],
	);
	const note = [
		...(row.isLate ? ["late"] : []),
		...typed,
		...notesIn(row.note),
	].join("; ");

	return (
		<tr
			class={row.id === view.lastRead ? "last-read" : ""}
			onClick={() => view.showStudent(row.id)}
		>
			<th scope="row">
				<Button class="link">{view.nameOf(row)}</Button>
			</th>
			<td>
				<span class="desk-tested">{row.tested}</span>
				<Dots grading={grading} passed={row.passed} />
			</td>
			{grading.rubric.manuals.map(({ name }) => (
				<td key={name}>{cells[manualCell(name)]}</td>
			))}
			<td>
				<b>{row.score}</b>
			</td>
			<td class="desk-note">
				{row.faults.map(({ cell, problem }) => (
					<p key={cell} class="missed">
						{prose(problem)}
					</p>
				))}
				{prose(words(note))}
			</td>
		</tr>
	);
}

/** The rows that are drawn so far. Those down to the one that was read last come at once. */
function useDrawnRows(): StudentRow[] {
	const { view } = useDesk();
	const rows = view.shownRows.value;
	const [count, setCount] = useState(
		() => rows.findIndex(({ id }) => id === view.lastRead) + ROWS_AT_A_TIME,
	);
	useEffect(() => {
		if (count < rows.length) setCount(count + ROWS_AT_A_TIME);
	}, [count, rows.length]);
	return rows.slice(0, count);
}

function Table({ grading }: { grading: Grading }): JSX.Element {
	const { view } = useDesk();
	const { key: sortedBy, isRising } = view.order.value;
	const direction = isRising ? "ascending" : "descending";
	const rows = useDrawnRows();
	const box = useRef<HTMLDivElement>(null);
	useLayoutEffect(() => {
		box.current?.querySelector<HTMLElement>(".last-read button")?.focus();
	}, []);

	return (
		<div ref={box} class="desk-table">
			<table aria-label="Students">
				<thead>
					<tr>
						{view.columns.value.map(({ key, title }) => (
							<th
								key={key}
								scope="col"
								aria-sort={key === sortedBy ? direction : undefined}
							>
								<Button onClick={() => view.sortBy(key)}>{title}</Button>
							</th>
						))}
					</tr>
				</thead>
				<tbody>
					{rows.map((row) => (
						<Row key={row.id} grading={grading} row={row} />
					))}
				</tbody>
			</table>
			{rows.length === 0 && <p class="quiet">No student fits the filter.</p>}
		</div>
	);
}

function Filters(): JSX.Element {
	const { view } = useDesk();
	const all = view.rows.value;
	const lacking = all.filter(lacksMark).length;
	const selection = view.selection.value;
	const select = (chosen: typeof selection) => {
		view.selection.value = chosen;
	};

	return (
		<div class="desk-bar">
			<Button
				class="primary"
				disabled={!view.shownRows.value.some(lacksMark)}
				onClick={() => view.showNextUnmarked()}
			>
				Mark the next <kbd>N</kbd>
			</Button>
			<span role="status" aria-label="Progress">
				{all.length - lacking} of {all.length} have a score
			</span>
			{lacking > 0 && lacking < all.length && !selection && (
				<Button
					class="link"
					onClick={() => select({ title: "No score yet", has: lacksMark })}
				>
					Show the others
				</Button>
			)}
			{selection && (
				<Button
					class="framed desk-chip"
					title="Show everyone"
					onClick={() => select(undefined)}
				>
					{prose(selection.title)} ×
				</Button>
			)}
			<input
				class="desk-far"
				aria-label="Filter"
				placeholder="Filter by name or note"
				value={view.search.value}
				onInput={({ currentTarget }) => {
					view.search.value = currentTarget.value;
				}}
			/>
		</div>
	);
}

export function ClassScreen({ grading }: { grading: Grading }): JSX.Element {
	const { view } = useDesk();
	useKeys({ n: () => view.showNextUnmarked() });

	return (
		<main>
			<div class="desk-wide">
				<Filters />
				<Table grading={grading} />
			</div>
			<div class="desk-side">
				<Strays grading={grading} />
				<Changes />
				<Histogram grading={grading} />
				<HandBack grading={grading} />
				<Groups grading={grading} />
				<Pairs grading={grading} />
				<FilesSection />
			</div>
		</main>
	);
}
