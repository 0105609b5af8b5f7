// What the program has printed and read, and the line that is being typed.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { grouped } from "../draw/numbers";
import { change, program } from "../state/files";
import { column } from "../state/layout";
import { copyTranscript, travel, type } from "../state/motions";
import { report } from "../state/notices";
import {
	chosenTrial,
	isStale,
	isUnderWay,
	type Trial,
	trial,
	view,
} from "../state/run";
import { Pane, SCROLLABLE } from "./Panes";

/** The character of `text` that is under the pointer itself, not merely nearest to it. */
function characterAt(
	text: Node,
	{ clientX: x, clientY: y }: MouseEvent,
): number | undefined {
	const caret =
		document.caretPositionFromPoint?.(x, y)?.offset ??
		document.caretRangeFromPoint(x, y)?.startOffset ??
		0;
	return [caret - 1, caret].find((index) => {
		if (index < 0 || index >= (text.textContent ?? "").length) return false;
		const range = new Range();
		range.setStart(text, index);
		range.setEnd(text, index + 1);
		const { left, right, top, bottom } = range.getBoundingClientRect();
		return x >= left && x <= right && y >= top && y <= bottom;
	});
}

function onTyping(
	event: KeyboardEvent & { currentTarget: HTMLTextAreaElement },
): void {
	const isEnd = event.ctrlKey && event.key === "d";
	if (event.isComposing || (event.key !== "Enter" && !isEnd)) return;
	event.preventDefault();
	const { value } = event.currentTarget;
	if (!isEnd || value) type(isEnd ? value : `${value}\n`);
	if (isEnd) type();
	event.currentTarget.value = "";
}

export function Terminal(): JSX.Element {
	const [screen, printed] = [
		useRef<HTMLPreElement>(null),
		useRef<HTMLSpanElement>(null),
	];
	const typing = useRef<HTMLTextAreaElement>(null);
	const [marked, setMarked] = useState<number>();
	const { output = "", skipped = 0, status, step } = view.value ?? {};
	const isWaiting = status === "waiting";
	useLayoutEffect(() => {
		screen.current?.scrollTo(0, screen.current.scrollHeight);
		// In a small window the whole column scrolls too.
		if (output) screen.current?.scrollIntoView({ block: "nearest" });
		setMarked(undefined);
	}, [output, column.value]);
	useLayoutEffect(() => {
		if (isWaiting && !isStale.peek()) typing.current?.focus();
	}, [isWaiting, step, column.value]);
	function onClick(event: MouseEvent): void {
		if (!getSelection()?.isCollapsed || event.target === typing.current) return;
		const text = marked === undefined ? printed.current?.firstChild : undefined;
		const index = text ? characterAt(text, event) : undefined;
		setMarked(undefined);
		if (index === undefined) typing.current?.focus();
		else travel({ to: "output", index: skipped + index });
	}
	function onKeyDown({ key, target }: KeyboardEvent): void {
		if (target !== screen.current) return;
		const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
		if (by)
			setMarked(
				Math.max(
					0,
					Math.min((marked ?? output.length) + by, output.length - 1),
				),
			);
		if (key === "Enter" && marked !== undefined)
			travel({ to: "output", index: skipped + marked });
	}
	const tools = view.value && (
		<>
			{isWaiting && (
				<button type="button" title="Ctrl+D" onClick={() => type()}>
					End input
				</button>
			)}
			<button type="button" onClick={() => copyTranscript().catch(report)}>
				Copy transcript
			</button>
		</>
	);
	return (
		<Pane title="Terminal" class="terminal" tools={tools}>
			<pre
				ref={screen}
				role="log"
				aria-label="Terminal"
				{...SCROLLABLE}
				onClick={onClick}
				onKeyDown={onKeyDown}
			>
				{!view.value && (
					<span class="prose quiet">
						Press Run. The program prints here, and you type its input here.
					</span>
				)}
				{skipped > 0 && (
					<span class="prose quiet">{`${grouped(skipped)} earlier characters: copy the transcript.\n`}</span>
				)}
				<span ref={printed} class="printed">
					{output.slice(0, marked)}
				</span>
				{marked !== undefined && [
					<mark key="mark">{output[marked]}</mark>,
					output.slice(marked + 1),
				]}
				{isUnderWay.value && (
					<textarea
						id="typing"
						ref={typing}
						aria-label="Program input"
						rows={1}
						spellcheck={false}
						autocapitalize="off"
						onKeyDown={onTyping}
					/>
				)}
			</pre>
		</Pane>
	);
}

function TrialInput({ title, given }: Trial): JSX.Element {
	const putAside = () => {
		chosenTrial.value = undefined;
	};
	const tools = (
		<button type="button" class="framed" onClick={putAside}>
			Use my own
		</button>
	);
	return (
		<Pane title={`Input of ${title}`} class="prepared" tools={tools}>
			<textarea
				aria-label="Input of the case"
				readOnly
				value={given.input}
				placeholder="It has none."
			/>
		</Pane>
	);
}

export function PreparedInput(): JSX.Element {
	if (trial.value) return <TrialInput {...trial.value} />;
	const { name, input, inputEnds } = program.value;
	const tools = (
		<label class="quiet">
			<input
				type="checkbox"
				checked={inputEnds}
				onChange={() => change(name, { inputEnds: !inputEnds })}
			/>
			Nothing follows it
		</label>
	);
	return (
		<Pane title="Prepared input" class="prepared" tools={tools}>
			<textarea
				aria-label="Prepared input"
				placeholder="The program reads this first, on every run."
				spellcheck={false}
				value={input}
				onInput={({ currentTarget }) =>
					change(name, { input: currentTarget.value })
				}
			/>
		</Pane>
	);
}
