// Under microcode: its Unit tests and its comparison with an instruction, and a specification's cases.
import type { JSX } from "preact";
import type { MicroCase } from "../../../generated/MicroCase";
import type { MicroComparison } from "../../../generated/MicroComparison";
import type { MicroRun } from "../../../generated/MicroRun";
import type { WorkFile } from "../../state/format";
import { forThePage, sentence } from "../../state/wording";
import { usePage } from "../page";
import { Tests } from "../panes/Tests";
import { Button } from "../parts/Button";
import { Divider } from "../parts/Divider";
import { Pane } from "../parts/Pane";

function Verdict({ holds }: { holds: boolean | null }): JSX.Element {
	if (holds === null) return <span />;
	return (
		<span class={holds ? "severity" : "severity error"}>
			{holds ? "pass" : "fail"}
		</span>
	);
}

function Run({
	file,
	run,
}: {
	file: WorkFile;
	run: MicroRun;
}): JSX.Element | null {
	const { microcode } = usePage();
	const { passed, line, details } = run;
	const { title } = run.case;
	const said = details.length > 0 && (
		<pre>{forThePage(details.join("\n"))}</pre>
	);
	if (passed === null) return said ? <li>{said}</li> : null;

	return (
		<li>
			<Verdict holds={passed} />
			<span>{`${title}, line ${line}`}</span>
			<Button
				class="link row-action"
				aria-label={`Debug ${title}`}
				onClick={() => microcode.debug(file, title)}
			>
				Debug
			</Button>
			{said}
		</li>
	);
}

function Comparison(props: {
	file: WorkFile;
	comparison: MicroComparison;
}): JSX.Element {
	const { microcode } = usePage();
	const { agrees, summary, counterexample } = props.comparison;

	return (
		<li>
			<Verdict holds={agrees} />
			<span>{sentence(summary)}</span>
			{counterexample && (
				<Button
					class="framed row-action"
					onClick={() => microcode.debug(props.file, counterexample)}
				>
					Debug the counterexample
				</Button>
			)}
		</li>
	);
}

/** A case from elsewhere is not in the file, so its lines are shown here. */
function GivenCase({ given }: { given: MicroCase }): JSX.Element {
	return (
		<li>
			<p>{`The datapath starts from ${given.title}:`}</p>
			<pre>{`UnitPre: ${given.pre}\nUnitPost: ${given.post}`}</pre>
		</li>
	);
}

export function UnitTests(): JSX.Element | null {
	const { microcode, tests } = usePage();
	const sight = microcode.sight.value;
	if (!sight) return null;

	const { file, report } = sight;
	const given = microcode.givenCase.value;
	const summary = <span role="status">{report.summary}</span>;
	return (
		<>
			<Divider name="Unit tests" axis="y" sizes="next" />
			<Pane title="Unit tests" name="tests unit" tools={summary}>
				<ul aria-label="Unit tests">
					{report.comparison && (
						<Comparison file={file} comparison={report.comparison} />
					)}
					{given && <GivenCase given={given} />}
					{report.runs.map((run) => (
						<Run key={run.case.title} file={file} run={run} />
					))}
				</ul>
			</Pane>
			{tests.specification.value && (
				<Divider name="tests" axis="y" sizes="next" />
			)}
			{tests.specification.value && <Tests />}
		</>
	);
}
