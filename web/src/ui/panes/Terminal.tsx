// What the program has printed and read, and the line that is being typed.
import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { grouped } from "../../draw/numbers";
import { type Page, usePage } from "../page";
import { Button } from "../parts/Button";
import { copy } from "../parts/clipboard";
import { Pane } from "../parts/Pane";
import { SCROLLABLE } from "../parts/prose";
import { characterAt, markCharacter, showCharacters } from "./characters";

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** Empties the field. */
function takeTyped(field: HTMLTextAreaElement | null): string {
	const text = field?.value ?? "";
	if (field) field.value = "";
	return text;
}

async function copyTranscript(page: Page, printed: Node | null): Promise<void> {
	const { output, skipped } = await page.run.look({ wholeOutput: true });
	if (!(await copy(output))) {
		if (printed) getSelection()?.selectAllChildren(printed);
		page.notices.tell(
			"The browser does not let this page copy. What the terminal shows is selected: press Ctrl+C.",
		);
		return;
	}

	page.notices.tell(
		skipped > 0
			? `Copied, without the first ${grouped(skipped)} characters, which are no longer kept.`
			: "Transcript copied.",
	);
}

function Typing(props: {
	field: RefObject<HTMLTextAreaElement | null>;
}): JSX.Element {
	const { run, motions, layout } = usePage();
	const { field } = props;
	const view = run.view.value;
	const isWaiting = view?.status === "waiting";

	useLayoutEffect(() => {
		if (isWaiting && !run.isStale.peek()) field.current?.focus();
	}, [isWaiting, view?.step, layout.column.value, layout.callsForInput.value]);

	function onKeyDown(event: KeyboardEvent): void {
		const isEnd = event.ctrlKey && event.key === "d";
		if (event.isComposing || (event.key !== "Enter" && !isEnd)) return;

		event.preventDefault();
		const typed = takeTyped(field.current);
		if (isEnd) motions.endInput(typed);
		else motions.type(`${typed}\n`);
	}

	return (
		<textarea
			ref={field}
			aria-label="Program input"
			rows={1}
			spellcheck={false}
			autocapitalize="off"
			onKeyDown={onKeyDown}
		/>
	);
}

function Printed(props: {
	output: string;
	home: RefObject<HTMLSpanElement | null>;
}): JSX.Element {
	const { output, home } = props;
	useLayoutEffect(() => {
		if (home.current) showCharacters(home.current, output);
	}, [output]);
	return (
		<span ref={home}>
			<span class="older" />
			<span />
		</span>
	);
}

interface ToolsProps {
	/** Given while a character is chosen. */
	onAskWho?(): void;
	onEndInput(): void;
	onCopy(): void;
}

function Tools({ onAskWho, onEndInput, onCopy }: ToolsProps): JSX.Element {
	const { run, handIn, notices } = usePage();
	const isWaiting = run.status.value === "waiting";
	// The header has room for two.
	const isFull = isWaiting && onAskWho !== undefined;

	return (
		<>
			{onAskWho && (
				<Button class="framed" onClick={onAskWho}>
					Who printed this?
				</Button>
			)}
			{isWaiting && (
				<Button title="Ctrl+D" onClick={onEndInput}>
					End input
				</Button>
			)}
			{handIn.canKeep.value && !onAskWho && (
				<Button onClick={() => handIn.keepRun().catch(notices.report)}>
					Keep as a test
				</Button>
			)}
			{!isFull && <Button onClick={onCopy}>Copy transcript</Button>}
		</>
	);
}

export function Terminal(): JSX.Element {
	const page = usePage();
	const { run, motions, layout, notices } = page;
	const screen = useRef<HTMLPreElement>(null);
	const printed = useRef<HTMLSpanElement>(null);
	const typing = useRef<HTMLTextAreaElement>(null);
	// A click only chooses a character, since it may be the start of a selection.
	const [chosen, setChosen] = useState<number>();
	const { output = "", skipped = 0, status } = run.view.value ?? {};

	useLayoutEffect(() => {
		screen.current?.scrollTo(0, screen.current.scrollHeight);
		// In a small window the whole column scrolls too.
		if (output) screen.current?.scrollIntoView({ block: "nearest" });
		setChosen(undefined);
	}, [output, layout.column.value]);
	useLayoutEffect(() => markCharacter(printed.current, chosen));

	function goToPrinter(index: number): void {
		motions.travel({ to: "output", index: skipped + index });
	}

	function onClick(event: MouseEvent): void {
		if (event.target === typing.current) return;
		const home = printed.current;
		const index = home ? characterAt(home, event) : undefined;
		const isSelecting = getSelection()?.isCollapsed === false;
		setChosen(isSelecting ? undefined : index);

		if (isSelecting) return;
		if (index === undefined) typing.current?.focus();
		else if (event.ctrlKey || event.metaKey) goToPrinter(index);
	}

	function onKeyDown({ key, target }: KeyboardEvent): void {
		if (target !== screen.current || output === "") return;
		if (key === "Enter" && chosen !== undefined) goToPrinter(chosen);

		const by = ARROWS[key];
		if (!by) return;
		const next = (chosen ?? output.length) + by;
		setChosen(Math.max(0, Math.min(next, output.length - 1)));
	}

	const tools = status && (
		<Tools
			onAskWho={chosen === undefined ? undefined : () => goToPrinter(chosen)}
			onEndInput={() => motions.endInput(takeTyped(typing.current))}
			onCopy={() => copyTranscript(page, printed.current).catch(notices.report)}
		/>
	);

	return (
		<Pane title="Terminal" name="terminal" tools={tools}>
			<pre
				ref={screen}
				role="log"
				aria-label="Terminal"
				{...SCROLLABLE}
				onClick={onClick}
				onKeyDown={onKeyDown}
			>
				{!status && (
					<span class="prose quiet">
						Press Run. The program prints here, and you type its input here.
					</span>
				)}
				{skipped > 0 && (
					<span class="prose quiet">{`${grouped(skipped)} earlier characters: copy the transcript.\n`}</span>
				)}
				<Printed output={output} home={printed} />
				{(status === "running" || status === "waiting") && (
					<Typing field={typing} />
				)}
			</pre>
		</Pane>
	);
}
