// The input that a run reads before it asks: the program's own, or that of a case being debugged.
import type { JSX } from "preact";
import type { WorkFile } from "../../state/format";
import type { Trial } from "../../state/programs";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Pane } from "../parts/Pane";

function TrialInput({ trial }: { trial: Trial }): JSX.Element {
	const { programs } = usePage();
	const putAside = (
		<Button class="framed" onClick={() => programs.chooseTrial(undefined)}>
			Use my own
		</Button>
	);

	return (
		<Pane title={`Input of ${trial.title}`} name="prepared" tools={putAside}>
			<textarea
				aria-label="Input of the case"
				readOnly
				value={trial.given.input}
				placeholder="It has none."
			/>
		</Pane>
	);
}

function OwnInput({ program }: { program: WorkFile }): JSX.Element {
	const { files } = usePage();
	const { id, input, inputEnds } = program;
	const ending = (
		<label class="quiet">
			<input
				type="checkbox"
				checked={inputEnds}
				onChange={() => files.change(id, { inputEnds: !inputEnds })}
			/>
			Nothing follows it
		</label>
	);

	return (
		<Pane title="Prepared input" name="prepared" tools={ending}>
			<textarea
				// A field of its own for each program, so that an undo never crosses between them.
				key={id}
				aria-label="Prepared input"
				placeholder="The program reads this first, on every run."
				spellcheck={false}
				value={input}
				onInput={({ currentTarget }) =>
					files.change(id, { input: currentTarget.value })
				}
			/>
		</Pane>
	);
}

export function PreparedInput(): JSX.Element {
	const { inHand, trial } = usePage().programs;
	if (trial.value) return <TrialInput trial={trial.value} />;
	if (inHand.value.isSure) return <OwnInput program={inHand.value.value} />;

	return (
		<Pane title="Prepared input" name="prepared">
			<p class="quiet">{inHand.value.because}</p>
		</Pane>
	);
}
