// The errors, warnings and mistakes in the file that is shown, with their fixes.
import type { JSX } from "preact";
import { counted } from "../../draw/numbers";
import { applyFix, messageOf, reveal, severityOf } from "../../editor/assist";
import { offsetOf } from "../../editor/positions";
import type { Problem } from "../../state/analysis";
import { LessonLink } from "../help/pages";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Divider } from "../parts/Divider";
import { Pane } from "../parts/Pane";
import { prose } from "../parts/prose";

/** `text` is what the problem was found in. */
function Row(props: { problem: Problem; text: string }): JSX.Element {
	const { source } = usePage().editor;
	const { diagnostic, fixes } = props.problem;
	const [message = "", ...help] = messageOf(diagnostic).split("\n");
	const { start } = diagnostic.range;
	const severity = severityOf(diagnostic);

	return (
		<li>
			<span class={`severity ${severity}`}>{severity}</span>
			<Button
				class="link"
				onClick={() => reveal(source, offsetOf(source.state.doc, start))}
			>
				Line {start.line + 1}
			</Button>
			<div>
				<p>{prose(message)}</p>
				<span class="quiet">{prose(help.join("; "))}</span>{" "}
				<LessonLink kind={String(diagnostic.code)} />
			</div>

			<div class="fixes">
				{fixes.map((fix) => (
					<Button
						key={fix.title}
						class="framed"
						onClick={() => applyFix(source, props.text, fix)}
					>
						{prose(fix.title)}
					</Button>
				))}
			</div>
		</li>
	);
}

function keyOf({ diagnostic }: Problem): string {
	const { line, character } = diagnostic.range.start;
	return `${line} ${character} ${diagnostic.message}`;
}

export function Problems(): JSX.Element | null {
	const found = usePage().analysis.findings.value;
	if (!found || found.problems.length === 0) return null;

	return (
		<>
			<Divider name="problems" axis="y" sizes="next" />
			<Pane title={counted(found.problems.length, "problem")} name="problems">
				<ul aria-label="Problems">
					{found.problems.map((problem) => (
						<Row
							key={keyOf(problem)}
							problem={problem}
							text={found.file.text}
						/>
					))}
				</ul>
			</Pane>
		</>
	);
}
