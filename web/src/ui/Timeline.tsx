// The foot of the page: why the run stands where it does, and the slider that moves through it.
import type { JSX } from "preact";
import { grouped } from "../draw/numbers";
import { statusWords } from "../state/wording";
import { usePage } from "./page";
import { Button } from "./parts/Button";

function Staleness(): JSX.Element | null {
	const { run } = usePage();
	if (!run.isStale.value) return null;

	const name = run.current.value?.origin.program.name;
	const isForeign = run.standing.value === "foreign";
	const words = isForeign ? `this run is of ${name}` : "out of date";
	return <strong>{` · ${words}: Run starts afresh`}</strong>;
}

export function Timeline(): JSX.Element | null {
	const { run, motions, layout } = usePage();
	const view = run.view.value;
	if (!view) return null;

	return (
		<footer class="timeline">
			<output aria-label="Status">
				{statusWords(view)}
				<Staleness />
			</output>
			<input
				type="range"
				aria-label="Timeline"
				min={view.earliest}
				max={view.furthest}
				value={view.step}
				onInput={({ currentTarget }) =>
					motions.travel({ to: "step", step: currentTarget.valueAsNumber })
				}
			/>
			<span class="count">
				step {grouped(view.step)} of {grouped(view.furthest)}
			</span>
			<Button
				class="framed"
				title="The tree of calls"
				aria-pressed={layout.showsCalls.value}
				onClick={() => {
					layout.showsCalls.value = !layout.showsCalls.value;
				}}
			>
				Calls
			</Button>
		</footer>
	);
}
