// The fields for one student. Enter goes on to the next mark, and after the last to the next student.
import type { JSX, RefObject } from "preact";
import type { StudentRow } from "../../../generated/StudentRow";
import { Button } from "../../ui/parts/Button";
import { prose } from "../../ui/parts/prose";
import { earlierComments } from "../comments";
import type { Grading } from "../grading";
import { hasJudgement, manualCell } from "../marks";
import { sentence, useDesk } from "./context";

export type SetCell = (cell: string, text: string) => void;

/** The first mark that is missing, or else the first field. */
export function focusMark(form: HTMLElement | null): void {
	const marks = [
		...(form?.querySelectorAll<HTMLInputElement>(".manual input") ?? []),
	];
	const field =
		marks.find((it) => it.value === "") ?? form?.querySelector("input");
	field?.focus();
	field?.select();
}

interface PointsProps {
	row: StudentRow;
	cell: string;
	label: string;
	/** For a manual mark. */
	most?: number;
	hint?: string;
	set: SetCell;
}

function Points({
	row,
	cell,
	label,
	most,
	hint,
	set,
}: PointsProps): JSX.Element {
	const { classroom, view } = useDesk();
	const fault = row.faults.find((it) => it.cell === cell);

	async function goOn(field: HTMLInputElement): Promise<void> {
		const marks = [
			...(field
				.closest("section")
				?.querySelectorAll<HTMLInputElement>(".manual input") ?? []),
		];
		// Lateness is often typed first. An override needs no marks.
		const isOverridden = !!classroom.marks.of(row.id).override?.trim();
		const missing = isOverridden
			? undefined
			: marks.find((it) => it.value === "");
		const next = marks.includes(field)
			? marks[marks.indexOf(field) + 1]
			: missing;
		if (next) {
			next.focus();
			next.select();
			return;
		}

		// The core may not yet have judged the last key, and a mistyped mark is mended at once.
		const judged = await classroom.grading.value?.link.ask({
			ask: "row",
			student: row.place,
		});
		if (judged?.faults.length === 0 && field.isConnected)
			view.showNextUnmarked();
	}

	function onKeyDown(event: KeyboardEvent, field: HTMLInputElement): void {
		const isFull =
			most !== undefined &&
			event.key.toLowerCase() === "f" &&
			!event.ctrlKey &&
			!event.metaKey;
		if (!isFull && event.key !== "Enter") return;
		event.preventDefault();
		if (isFull) set(cell, String(most));
		goOn(field).catch(() => {});
	}

	return (
		<div class={most === undefined ? "" : "manual"}>
			<label class="desk-points">
				<span>{label}</span>
				<input
					class="points"
					aria-label={label}
					aria-invalid={fault !== undefined}
					inputMode={most === undefined ? "text" : "decimal"}
					autocomplete="off"
					value={classroom.marks.of(row.id)[cell] ?? ""}
					onInput={({ currentTarget }) => set(cell, currentTarget.value)}
					onKeyDown={(event) => onKeyDown(event, event.currentTarget)}
				/>
				<span class="quiet">{hint ?? `of ${most}`}</span>
			</label>
			{fault && (
				<p class="missed" role="alert">
					{prose(sentence(fault.problem))}
				</p>
			)}
		</div>
	);
}

function Comment({
	row,
	set,
	onDone,
}: {
	row: StudentRow;
	set: SetCell;
	onDone(): void;
}): JSX.Element {
	const { marks } = useDesk().classroom;
	const { comment = "" } = marks.of(row.id);
	const offered = earlierComments(marks.all.value.values()).filter(
		(it) => !comment.includes(it),
	);

	function add(select: HTMLSelectElement): void {
		set(
			"comment",
			[comment.trimEnd(), select.value].filter(Boolean).join("\n"),
		);
		select.value = "";
		onDone();
	}

	return (
		<>
			<textarea
				aria-label="Comment"
				placeholder="A comment for the student. Or click a line of the program."
				rows={3}
				value={comment}
				onInput={({ currentTarget }) => set("comment", currentTarget.value)}
				onKeyDown={(event) => {
					if (event.key !== "Escape") return;
					event.preventDefault();
					onDone();
				}}
			/>
			{offered.length > 0 && (
				<select
					aria-label="Add an earlier comment"
					onChange={({ currentTarget }) => add(currentTarget)}
				>
					<option value="">Add an earlier comment</option>
					{offered.map((text) => (
						<option key={text} value={text}>
							{text}
						</option>
					))}
				</select>
			)}
		</>
	);
}

interface Props {
	grading: Grading;
	row: StudentRow;
	form: RefObject<HTMLElement | null>;
	set: SetCell;
}

export function MarkForm({ grading, row, form, set }: Props): JSX.Element {
	const cells = useDesk().classroom.marks.of(row.id);
	const { manuals, maximum } = grading.rubric;
	// An empty digest is of a student who had no program. Whoever then picks a file marks that file.
	const isPicked = cells.digest === "" && !!cells.use;
	const isOther =
		row.digest !== "" && row.digest !== (cells.digest ?? row.digest);
	const hasChanged = isOther && !isPicked && hasJudgement(cells);
	// A mark that has no program is not asked for, but one that was given stays in sight.
	const marked = manuals.filter(
		({ name }, at) =>
			row.canBeMarked[at] || cells[manualCell(name)] !== undefined,
	);

	return (
		<section ref={form} aria-label="Marks">
			<h2>
				Marks{" "}
				<output aria-label="Score">
					{row.score ?? "–"} / {maximum}
				</output>
			</h2>
			{hasChanged && (
				<p class="severity warning">
					The program has changed since you marked it.{" "}
					<Button class="link" onClick={() => set("digest", row.digest)}>
						The marks still hold
					</Button>
				</p>
			)}
			{marked.map(({ name, points }) => (
				<Points
					key={name}
					row={row}
					cell={manualCell(name)}
					label={name}
					most={points}
					set={set}
				/>
			))}
			{row.tested !== null && (
				<Points
					row={row}
					cell="adjust"
					label="Adjust"
					hint="such as -5"
					set={set}
				/>
			)}
			<Points
				row={row}
				cell="override"
				label="Override"
				hint="the whole score"
				set={set}
			/>
			{cells.note !== undefined && (
				<label>
					Your note
					<input
						value={cells.note}
						onInput={({ currentTarget }) => set("note", currentTarget.value)}
					/>
				</label>
			)}
			<Comment row={row} set={set} onDone={() => focusMark(form.current)} />
		</section>
	);
}
