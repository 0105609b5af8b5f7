// What the tests said of one program, and the ways from there into the debugger.
import type { ComponentChildren, JSX } from "preact";
import type { GradedProgram } from "../../../generated/GradedProgram";
import type { ItemVerdict } from "../../../generated/ItemVerdict";
import type { StudentRow } from "../../../generated/StudentRow";
import { Button } from "../../ui/parts/Button";
import { prose, SCROLLABLE } from "../../ui/parts/prose";
import type { Debugging } from "../view";
import { keepCursor, useDesk, useWords } from "./context";

type Start = Pick<Debugging, "input" | "test">;

interface VerdictProps {
	verdict: ItemVerdict;
	/** The failures after the first often follow from it, so they are folded. */
	firstFailure: ItemVerdict | undefined;
	words(text: string): string;
	children: ComponentChildren;
}

function Verdict({
	verdict,
	firstFailure,
	words,
	children,
}: VerdictProps): JSX.Element {
	const { name, passed, points, worth, reason, explanation } = verdict;
	const isNews =
		verdict === firstFailure || (!passed && reason !== firstFailure?.reason);

	return (
		<div>
			<p class="desk-verdict">
				<span
					class={passed ? "passed" : "missed"}
					role="img"
					aria-label={passed ? "passed" : "failed"}
				>
					{passed ? "✓" : "✗"}
				</span>
				<span>
					{name} {children}
				</span>
				<span class="quiet">
					{points} / {worth}
				</span>
			</p>
			{explanation ? (
				<details open={verdict === firstFailure}>
					{/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a control already */}
					<summary class="quiet" onMouseDown={keepCursor}>
						{prose(words(reason))}
					</summary>
					<pre class="desk-report" {...SCROLLABLE}>
						{words(explanation)}
					</pre>
				</details>
			) : (
				isNews && <p class="quiet">{prose(words(reason))}</p>
			)}
		</div>
	);
}

export function Verdicts({
	row,
	program,
}: {
	row: StudentRow;
	program: GradedProgram;
}): JSX.Element {
	const { view } = useDesk();
	const words = useWords(row);
	const { part, launch, verdicts, listing } = program;
	const firstFailure = verdicts.find(({ passed }) => !passed);

	function debugButton(
		label: string,
		what: string,
		start: Start,
	): JSX.Element | null {
		if (!launch) return null;
		const debugging = {
			title: `${view.nameOf(row)}, ${what}`,
			launch,
			...start,
		};
		const open = () => {
			view.screen.value = { is: "student", id: row.id, debugging };
		};
		return (
			<Button class="link" onClick={open}>
				{label}
			</Button>
		);
	}

	function caseButton(
		{ name, passed, input }: ItemVerdict,
		at: number,
	): JSX.Element | null {
		const test = launch?.microcode[at] ?? null;
		if (passed || (input === null && test === null)) return null;
		return debugButton("Debug this case", name, { input, test });
	}

	return (
		<section aria-label={`Tests of ${words(listing.file)}`}>
			<h2>
				{part === null ? "Tests" : `Tests of ${part}`}{" "}
				{debugButton("Open in the debugger", words(listing.file), {
					input: null,
					test: null,
				})}
			</h2>
			{verdicts.map((verdict, at) => (
				<Verdict
					key={verdict.name}
					verdict={verdict}
					firstFailure={firstFailure}
					words={words}
				>
					{caseButton(verdict, at)}
				</Verdict>
			))}
		</section>
	);
}
