// A specification against the program: each case, and why it failed.
import type { JSX } from "preact";
import type { ItemResult } from "../../../generated/ItemResult";
import type { FileId } from "../../state/format";
import { forThePage, sentence } from "../../state/wording";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Pane } from "../parts/Pane";
import { prose } from "../parts/prose";

const rounded = (points: number): number => Math.round(points * 100) / 100;

function Case({ item }: { item: ItemResult }): JSX.Element {
	const { tests, motions, microcode } = usePage();
	const { name, passed, points, worth, reason, explanation } = item;
	const trial = tests.trialOf(item);
	const file = microcode.file.value;
	const isCurrent = tests.outcome.value?.standing === "current";
	const failedOn = isCurrent ? item.microcode : null;

	return (
		<li>
			<span class={passed ? "severity" : "severity error"}>
				{passed ? "pass" : "fail"}
			</span>
			<span>{name}</span>
			<span class="quiet">
				{rounded(points)}/{rounded(worth)}
			</span>
			{!passed && reason && <p>{prose(sentence(reason))}</p>}
			{!passed && explanation && <pre>{explanation}</pre>}
			{trial && (
				<Button class="framed" onClick={() => motions.debugTrial(trial)}>
					Debug this case
				</Button>
			)}
			{file && failedOn && (
				<Button class="framed" onClick={() => microcode.debug(file, failedOn)}>
					Debug this case
				</Button>
			)}
		</li>
	);
}

function Summary(): JSX.Element {
	const { tests, programs } = usePage();
	const program = programs.inHand.value;
	const outcome = tests.outcome.value;
	if (!program.isSure) return <span class="quiet">{program.because}</span>;
	if (!outcome)
		return <span class="quiet">Not run on {program.value.name} yet.</span>;
	if (outcome.isWorking) return <span>Testing…</span>;

	const { result, origin, standing } = outcome;
	return (
		<span>
			{result &&
				`${origin.program.name} scores ${rounded(result.score)} of ${rounded(result.most)} on ${origin.specification?.name}.`}
			{standing === "outdated" && <b> This is out of date.</b>}
		</span>
	);
}

function Controls(): JSX.Element {
	const { tests, programs } = usePage();
	const isWorking = tests.outcome.value?.isWorking;

	return (
		<>
			<select
				aria-label="Specification"
				value={tests.specification.value?.name}
				onChange={({ currentTarget }) =>
					tests.pick(currentTarget.selectedOptions[0]?.dataset.id as FileId)
				}
			>
				{tests.choices.value.map(({ id, name }) => (
					<option key={id} value={name} data-id={id}>
						{name}
					</option>
				))}
			</select>
			<Button
				class="framed"
				aria-disabled={!programs.current.value}
				onClick={() => (isWorking ? tests.stop() : tests.start())}
			>
				{isWorking ? "Stop" : "Run tests"}
			</Button>
		</>
	);
}

export function Tests(): JSX.Element {
	const outcome = usePage().tests.outcome.value;
	const remarks = outcome?.failure ?? outcome?.result?.remarks;

	return (
		<Pane title="Tests" name="tests" tools={<Controls />}>
			<div class={outcome?.standing}>
				<p role="status">
					<Summary />
				</p>
				{remarks && <pre>{forThePage(remarks)}</pre>}
				<ul aria-label="Cases">
					{outcome?.result?.items.map((item) => (
						<Case key={item.name} item={item} />
					))}
				</ul>
			</div>
		</Pane>
	);
}
