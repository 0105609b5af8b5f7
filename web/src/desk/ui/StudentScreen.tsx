// One student: the program, and beside it the marks and the results.
import type { JSX } from "preact";
import { useCallback, useLayoutEffect, useRef } from "preact/hooks";
import type { GradedProgram } from "../../../generated/GradedProgram";
import type { StudentRow } from "../../../generated/StudentRow";
import type { StudentWork } from "../../../generated/StudentWork";
import { Button } from "../../ui/parts/Button";
import { prose, SCROLLABLE } from "../../ui/parts/prose";
import { prefixesOf } from "../comments";
import type { Grading } from "../grading";
import { hasJudgement } from "../marks";
import { lacksMark } from "../view";
import { notesIn } from "../wording";
import {
	keepCursor,
	sentence,
	useAnswer,
	useDesk,
	useKeys,
	useWords,
} from "./context";
import { FileChoice } from "./FileChoice";
import { focusMark, MarkForm, type SetCell } from "./MarkForm";
import { Program } from "./Program";
import { longOpenedFile, UngradedFiles } from "./UngradedFiles";
import { Verdicts } from "./Verdicts";

const LINES_PX = 60;
/** Of the height in sight. */
const PAGE = 0.85;

function Findings(props: {
	program: GradedProgram;
	onChoose(line: number): void;
}): JSX.Element | null {
	const { part, findings } = props.program;
	if (findings.length === 0) return null;
	return (
		<section aria-label="Findings">
			<h2>{part === null ? "Findings" : `Findings in ${part}`}</h2>
			{findings.map((it) => (
				<Button
					key={it}
					class="desk-line"
					onMouseDown={keepCursor}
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
	work: StudentWork | undefined;
	set: SetCell;
}

function Bar({ row, work, set }: BarProps): JSX.Element {
	const { view } = useDesk();
	return (
		<div class="desk-bar">
			<Button class="framed" onClick={() => view.showClass()}>
				Class <kbd>Esc</kbd>
			</Button>
			<h2>{view.nameOf(row)}</h2>
			{row.isLate && <span class="severity warning">late</span>}
			{work && <FileChoice row={row} work={work} set={set} />}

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
	// Another digest means another program, and another `use` another choice.
	const work = useAnswer(
		useCallback(
			() => grading.link.ask({ ask: "work", student: place }),
			[grading, place, digest, cells.use],
		),
	);
	const programs = work?.programs ?? [];

	const form = useRef<HTMLElement>(null);
	const listing = useRef<HTMLElement>(null);
	useLayoutEffect(() => focusMark(form.current), [digest]);
	const reading = () => longOpenedFile() ?? listing.current;
	const scroll = (pixels: number) => reading()?.scrollBy(0, pixels);
	const scrollPage = (by: number) =>
		scroll(by * PAGE * (reading()?.clientHeight ?? 0));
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
	const notes = notesIn(row.note);

	return (
		<main class="desk-stack">
			<Bar row={row} work={work} set={set} />
			<div class="desk-halves">
				<div class="desk-wide">
					{notes.length > 0 && (
						<p class="desk-strip">
							<span>{prose(words(sentence(notes.join("; "))))}</span>
						</p>
					)}
					{work && (
						<UngradedFiles key={work} grading={grading} row={row} work={work} />
					)}
					<section
						ref={listing}
						class="desk-listing"
						aria-label="Program"
						{...SCROLLABLE}
					>
						{!work && (
							<p class="desk-empty desk-waiting quiet">
								Waiting for the tests to end.
							</p>
						)}
						{work && programs.length === 0 && (
							<p class="desk-empty quiet">
								No program was graded.{" "}
								{work.choices.length > 0
									? "Choose the file to grade from the list beside the name, type an override,"
									: "Type an override,"}{" "}
								or press <kbd>N</kbd> to leave the score blank.
							</p>
						)}
						{programs.map((program, at) => (
							<Program
								key={program}
								program={program}
								prefixes={prefixesOf(program, at)}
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
					{programs.map((it, at) => (
						<Findings
							key={it}
							program={it}
							onChoose={(line) => showLine(at, line)}
						/>
					))}
					{programs.map((it) => (
						<Verdicts key={it} row={row} program={it} />
					))}
				</div>
			</div>
		</main>
	);
}
