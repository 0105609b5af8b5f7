// One student: the program, and beside it the marks and the results.
import type { JSX } from "preact";
import { useCallback, useLayoutEffect, useRef } from "preact/hooks";
import type { GradedProgram } from "../../../generated/GradedProgram";
import type { StudentRow } from "../../../generated/StudentRow";
import { Button } from "../../ui/parts/Button";
import { prose, SCROLLABLE } from "../../ui/parts/prose";
import type { Grading } from "../grading";
import { hasJudgement } from "../marks";
import { masked } from "../names";
import { lacksMark } from "../view";
import { sentence, useAnswer, useDesk, useKeys } from "./context";
import { focusMark, MarkForm, type SetCell } from "./MarkForm";
import { Program } from "./Program";

const LINES_PX = 60;
/** Of the height in sight. */
const PAGE = 0.85;

function useWords(row: StudentRow): (text: string) => string {
	const { view } = useDesk();
	return (text) => (view.hidesNames.value ? masked(text, row) : text);
}

function Verdicts({
	row,
	program,
}: {
	row: StudentRow;
	program: GradedProgram;
}): JSX.Element {
	const { view } = useDesk();
	const words = useWords(row);
	const { launch, verdicts, listing } = program;
	const debugButton = (label: string, what: string, input: string | null) =>
		launch && (
			<Button
				class="link"
				onClick={() => {
					const title = `${view.nameOf(row)}, ${what}`;
					view.screen.value = {
						is: "student",
						id: row.id,
						debugging: { title, launch, input },
					};
				}}
			>
				{label}
			</Button>
		);

	return (
		<section aria-label={`Tests of ${words(listing.file)}`}>
			<h2>
				Tests {debugButton("Open in the debugger", words(listing.file), null)}
			</h2>
			{verdicts.map(
				({ name, passed, points, worth, reason, explanation, input }) => (
					<div key={name}>
						<p class="desk-verdict">
							<span
								class={passed ? "passed" : "missed"}
								role="img"
								aria-label={passed ? "passed" : "failed"}
							>
								{passed ? "✓" : "✗"}
							</span>
							<span>
								{name}{" "}
								{input !== null && debugButton("Debug this case", name, input)}
							</span>
							<span class="quiet">
								{points} / {worth}
							</span>
						</p>
						{reason && <p class="quiet">{prose(words(reason))}</p>}
						{explanation && (
							<pre class="desk-report" {...SCROLLABLE}>
								{words(explanation)}
							</pre>
						)}
					</div>
				),
			)}
		</section>
	);
}

function Findings(props: {
	program: GradedProgram;
	onChoose(line: number): void;
}): JSX.Element | null {
	const { findings } = props.program;
	if (findings.length === 0) return null;
	return (
		<section aria-label="Findings">
			<h2>Findings</h2>
			{findings.map((it) => (
				<Button
					key={it}
					class="desk-line"
					onClick={() => props.onChoose(it.line)}
				>
					<b class={`severity ${it.severity}`}>{it.line || ""}</b>
					<span>{prose(it.message)}</span>
				</Button>
			))}
		</section>
	);
}

interface BarProps {
	row: StudentRow;
	choices: string[];
	set: SetCell;
}

function FileChoice({ row, choices, set }: BarProps): JSX.Element | null {
	const { marks, grading } = useDesk().classroom;
	const words = useWords(row);
	const { use = "" } = marks.of(row.id);
	const files = [...new Set([...choices, use])].filter(Boolean);
	const hasSeveral = files.length > (grading.value?.rubric.parts ?? 1);
	const isUngraded = row.tested === null && files.length > 0;
	if (!hasSeveral && !isUngraded && use === "") return null;

	if (grading.value?.rubric.parts !== 1) {
		return (
			<input
				aria-label="Files to grade"
				placeholder="part: file; part: file"
				title={words(choices.join(", "))}
				defaultValue={use}
				onChange={({ currentTarget }) => set("use", currentTarget.value)}
			/>
		);
	}
	return (
		<select
			aria-label="File to grade"
			value={use}
			onChange={({ currentTarget }) => set("use", currentTarget.value)}
		>
			<option value="">Choose the file to grade</option>
			{files.map((file) => (
				<option key={file} value={file}>
					{words(file)}
				</option>
			))}
		</select>
	);
}

function Bar({ row, choices, set }: BarProps): JSX.Element {
	const { view } = useDesk();
	return (
		<div class="desk-bar">
			<Button class="framed" onClick={() => view.showClass()}>
				Class <kbd>Esc</kbd>
			</Button>
			<h2>{view.nameOf(row)}</h2>
			{row.isLate && <span class="severity warning">late</span>}
			<FileChoice row={row} choices={choices} set={set} />

			<span class="quiet desk-far">
				{view.rows.value.filter(lacksMark).length} without a score
			</span>
			<Button class="framed" onClick={() => view.step(-1)}>
				Previous <kbd>K</kbd>
			</Button>
			<Button class="framed" onClick={() => view.step(1)}>
				Next <kbd>J</kbd>
			</Button>
			<Button class="primary" onClick={() => view.showNextUnmarked()}>
				Next to mark <kbd>N</kbd>
			</Button>
		</div>
	);
}

export function StudentScreen({
	grading,
	row,
}: {
	grading: Grading;
	row: StudentRow;
}): JSX.Element {
	const { classroom, view } = useDesk();
	const { id, place, digest } = row;
	const cells = classroom.marks.of(id);
	const words = useWords(row);
	// Another digest means another program.
	const work = useAnswer(
		useCallback(
			() => grading.link.ask({ ask: "work", student: place }),
			[grading, place, digest],
		),
	);
	const programs = work?.programs ?? [];

	const form = useRef<HTMLElement>(null);
	const listing = useRef<HTMLElement>(null);
	useLayoutEffect(() => focusMark(form.current), [digest]);
	const scroll = (pixels: number) => listing.current?.scrollBy(0, pixels);
	const scrollPage = (by: number) =>
		scroll(by * PAGE * (listing.current?.clientHeight ?? 0));
	const showLine = (at: number, line: number) =>
		listing.current?.children[at]
			?.querySelector(`[data-line="${line}"]`)
			?.scrollIntoView({ block: "center" });

	useKeys({
		Escape: () => view.showClass(),
		n: () => view.showNextUnmarked(),
		j: () => view.step(1),
		k: () => view.step(-1),
		c: () => form.current?.querySelector("textarea")?.focus(),
		ArrowDown: () => scroll(LINES_PX),
		ArrowUp: () => scroll(-LINES_PX),
		PageDown: () => scrollPage(1),
		PageUp: () => scrollPage(-1),
	});

	const set: SetCell = (cell, text) => {
		// The first mark notes which program it is for.
		const isFirst = !hasJudgement(cells) && hasJudgement({ [cell]: text });
		classroom.marks.change([
			{
				student: id,
				cells: isFirst ? { digest, [cell]: text } : { [cell]: text },
			},
		]);
	};
	const notes = row.note
		.split("; ")
		.filter((it) => it !== "" && !it.startsWith("no mark for "));

	return (
		<main class="desk-stack">
			<Bar row={row} choices={work?.choices ?? []} set={set} />
			<div class="desk-halves">
				<div class="desk-wide">
					{notes.length > 0 && (
						<p class="desk-strip">{words(sentence(notes.join("; ")))}</p>
					)}
					<section
						ref={listing}
						class="desk-listing"
						aria-label="Program"
						{...SCROLLABLE}
					>
						{programs.map((program, at) => (
							<Program
								key={program}
								program={program}
								prefix={at === 0 ? "" : `${program.listing.file}:`}
								title={
									programs.length > 1 ? words(program.listing.file) : undefined
								}
								hidden={view.hidesNames.value ? row : undefined}
								comment={cells.comment ?? ""}
								onComment={(comment) => set("comment", comment)}
								onDone={() => focusMark(form.current)}
							/>
						))}
					</section>
				</div>

				<div class="desk-side">
					<MarkForm grading={grading} row={row} form={form} set={set} />
					<p class="quiet desk-keys">
						<kbd>Enter</kbd> go on <kbd>F</kbd> full mark <kbd>C</kbd> comment{" "}
						<kbd>↓</kbd>
						<kbd>PgDn</kbd> read
					</p>
					{programs.map((it) => (
						<Verdicts key={it} row={row} program={it} />
					))}
					{programs.map((it, at) => (
						<Findings
							key={it}
							program={it}
							onChoose={(line) => showLine(at, line)}
						/>
					))}
				</div>
			</div>
		</main>
	);
}
