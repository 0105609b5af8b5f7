// A student's program, with findings and comments under their lines. A click on a line comments on it.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { GradedProgram } from "../../../generated/GradedProgram";
import type { LineFinding } from "../../../generated/LineFinding";
import { Button } from "../../ui/parts/Button";
import { prose } from "../../ui/parts/prose";
import {
	earlierComments,
	lineComments,
	type Prefixes,
	withLineComment,
} from "../comments";
import type { Person } from "../names";
import { Code, Omitted } from "./Code";
import { useDesk } from "./context";

const MOST_OFFERED = 6;

interface EntryProps {
	line: number;
	words: string;
	onWords(words: string): void;
	onDone(): void;
}

/** Each key is saved as it is typed, so there is nothing to confirm and nothing to lose. */
function CommentEntry({
	line,
	words,
	onWords,
	onDone,
}: EntryProps): JSX.Element {
	const { marks } = useDesk().classroom;
	const earlier = useMemo(
		() => earlierComments(marks.all.peek().values()),
		[marks],
	);
	const [draft, setDraft] = useState(words);
	const [picked, pick] = useState(-1);
	const input = useRef<HTMLInputElement>(null);
	useLayoutEffect(() => input.current?.focus(), []);

	const fits = (it: string) =>
		it !== draft && it.toLowerCase().includes(draft.trim().toLowerCase());
	const offered = earlier.filter(fits).slice(0, MOST_OFFERED);
	function finish(chosen?: string): void {
		if (chosen !== undefined) onWords(chosen);
		onDone();
	}

	function onKeyDown(event: KeyboardEvent): void {
		if (event.isComposing) return;
		if (event.key === "Enter") finish(offered[picked]);
		else if (event.key === "Escape") finish();
		else if (event.key === "ArrowDown")
			pick(Math.min(picked + 1, offered.length - 1));
		else if (event.key === "ArrowUp") pick(Math.max(picked - 1, -1));
		else return;
		event.preventDefault();
	}

	function onInput(text: string): void {
		setDraft(text);
		pick(-1);
		onWords(text);
	}

	return (
		<div class="desk-under desk-entry">
			<input
				ref={input}
				aria-label={`Comment on line ${line}`}
				placeholder="A comment for the student, then Enter"
				value={draft}
				onKeyDown={onKeyDown}
				onInput={({ currentTarget }) => onInput(currentTarget.value)}
			/>
			{offered.map((text, at) => (
				<Button
					key={text}
					aria-current={at === picked}
					onClick={() => finish(text)}
				>
					{text}
				</Button>
			))}
		</div>
	);
}

function Finding({ severity, message }: LineFinding): JSX.Element {
	return (
		<p class="desk-under">
			<span class={`severity ${severity}`}>{severity}</span> {prose(message)}
		</p>
	);
}

interface Props {
	program: GradedProgram;
	prefixes: Prefixes;
	title?: string;
	hidden?: Person;
	comment: string;
	onComment(comment: string): void;
	/** A line's comment is finished. */
	onDone(): void;
}

export function Program({
	program,
	prefixes,
	title,
	hidden,
	comment,
	onComment,
	onDone,
}: Props): JSX.Element {
	const { listing, findings } = program;
	const [open, setOpen] = useState<number | undefined>(undefined);
	const comments = lineComments(comment, prefixes);
	const hiddenId = hidden?.id;

	// Made once, so that a key typed elsewhere does not draw a long program again.
	const sources = useMemo(() => {
		// Whoever has just selected some text wants to copy it.
		const choose = (line: number) =>
			getSelection()?.isCollapsed !== false && setOpen(line);
		return listing.lines.map((pieces, at) => (
			<button
				key={at}
				type="button"
				tabIndex={-1}
				class="desk-source"
				data-line={at + 1}
				onClick={() => choose(at + 1)}
			>
				<span class="desk-number">{at + 1}</span>
				<Code pieces={pieces} hidden={hidden} />
			</button>
		));
	}, [listing, hiddenId]);

	function finish(): void {
		setOpen(undefined);
		onDone();
	}

	function under(line: number): JSX.Element[] {
		const words = comments.get(line) ?? "";
		const parts = findings
			.filter((it) => it.line === line)
			.map((it) => <Finding key={it} {...it} />);
		if (line === open) {
			const onWords = (text: string) =>
				onComment(withLineComment(comment, { prefixes, line }, text));
			parts.push(
				<CommentEntry
					key={`entry ${line}`}
					line={line}
					words={words}
					onWords={onWords}
					onDone={finish}
				/>,
			);
		} else if (words !== "") {
			parts.push(
				<Button
					key={`comment ${line}`}
					class="desk-under desk-comment"
					onClick={() => setOpen(line)}
				>
					{words}
				</Button>,
			);
		}
		return parts;
	}

	return (
		<div>
			{title && <h3 class="desk-bar">{title}</h3>}
			{[
				...under(0),
				...sources.flatMap((source, at) => [source, ...under(at + 1)]),
			]}
			<Omitted listing={listing} />
		</div>
	);
}
