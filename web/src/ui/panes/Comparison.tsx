// How the program compares with the reference solver.
import type { JSX } from "preact";
import { grouped } from "../../draw/numbers";
import { usePage } from "../page";
import { Button } from "../parts/Button";

function Verdict(): JSX.Element | null {
	const { comparison, motions } = usePage();
	const { result, failure } = comparison.outcome.value ?? {};
	if (failure) return <pre>{failure}</pre>;
	if (!result) return null;

	const trial = comparison.trial();
	if (!result.failure || !trial) {
		const total = grouped(result.total);
		return <p>It agrees with the reference solver in all {total} cases.</p>;
	}

	const input = result.failure.input.trim().replaceAll("\n", " ");
	return (
		<>
			<pre>{`With the input ${input}: ${result.failure.reason}`}</pre>
			<Button class="framed" onClick={() => motions.debugTrial(trial)}>
				Debug this input
			</Button>
		</>
	);
}

export function Comparison(): JSX.Element | null {
	const { comparison } = usePage();
	const outcome = comparison.outcome.value;
	if (outcome?.isWorking) {
		return (
			<div class="comparison" role="status">
				<progress aria-label="Compared" value={outcome.result?.progress ?? 0} />
				<Button class="framed" onClick={() => comparison.stop()}>
					Stop
				</Button>
			</div>
		);
	}

	if (outcome?.standing !== "current") return null;
	return (
		<div class="comparison" role="status">
			<Verdict />
		</div>
	);
}
