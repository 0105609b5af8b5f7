// What a student handed in beside the graded program: a text is shown, and any file can be saved.
import type { JSX } from "preact";
import { useCallback, useState } from "preact/hooks";
import type { OpenedFile } from "../../../generated/OpenedFile";
import type { StudentRow } from "../../../generated/StudentRow";
import type { StudentWork } from "../../../generated/StudentWork";
import { bytesOf } from "../../core/base64";
import { counted } from "../../draw/numbers";
import { Button } from "../../ui/parts/Button";
import { SCROLLABLE } from "../../ui/parts/prose";
import type { Grading } from "../grading";
import { readable } from "../readable";
import { keepCursor, sentence, useAnswer, useDesk, useWords } from "./context";

/** A zip of a whole project can hold thousands. */
const LISTED_AT_FIRST = 30;

interface Props {
	grading: Grading;
	row: StudentRow;
}

/** The text that is open, if it is too long to be all in sight. */
export function longOpenedFile(): Element | undefined {
	const text = document.querySelector(".desk-opened pre");
	return text && text.scrollHeight > text.clientHeight ? text : undefined;
}

function Contents({
	grading,
	row,
	place,
}: Props & { place: number }): JSX.Element | null {
	const { desk } = useDesk();
	const words = useWords(row);
	const file = useAnswer(
		useCallback(async (): Promise<OpenedFile> => {
			const student = row.place;
			const opened = await grading.link.ask({
				ask: "openFile",
				student,
				place,
			});
			return readable(opened);
		}, [grading, row.place, place]),
	);
	if (!file) return null;

	const { name, bytes, shown } = file;
	const save = (base64: string) =>
		desk.platform.download(`${row.id}_${name}`, bytesOf(base64));
	return (
		<div class="desk-opened">
			{shown.is === "text" ? (
				<pre {...SCROLLABLE}>{words(shown.text)}</pre>
			) : (
				<p class="quiet">{sentence(shown.why)}.</p>
			)}
			{bytes && (
				<Button
					class="framed"
					onMouseDown={keepCursor}
					onClick={() => save(bytes)}
				>
					Save
				</Button>
			)}
		</div>
	);
}

export function UngradedFiles({
	grading,
	row,
	work,
}: Props & { work: StudentWork }): JSX.Element | null {
	const words = useWords(row);
	const { ungraded, programs } = work;
	const isAllThereIs = programs.length === 0;
	const [open, setOpen] = useState(isAllThereIs ? 0 : undefined);
	const [listed, setListed] = useState(LISTED_AT_FIRST);
	if (ungraded.length === 0) return null;

	const unlisted = ungraded.length - listed;
	return (
		<section
			class={isAllThereIs ? "desk-ungraded alone" : "desk-ungraded"}
			aria-label="Files that were not graded"
		>
			<p class="desk-bar">
				<span class="quiet">
					{isAllThereIs ? "Handed in" : "Also handed in"}
				</span>
				{ungraded.slice(0, listed).map((title, place) => (
					<Button
						key={place}
						class="framed desk-chip"
						aria-pressed={place === open}
						onMouseDown={keepCursor}
						onClick={() => setOpen(place === open ? undefined : place)}
					>
						{words(title)}
					</Button>
				))}
				{unlisted > 0 && (
					<Button
						class="link"
						onMouseDown={keepCursor}
						onClick={() => setListed(ungraded.length)}
					>
						{counted(unlisted, "more file")}
					</Button>
				)}
			</p>
			{open !== undefined && (
				<Contents grading={grading} row={row} place={open} />
			)}
		</section>
	);
}
