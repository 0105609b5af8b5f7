// The toolbar and the timeline, for microcode.
import type { JSX } from "preact";
import type { Bus } from "../../../generated/Bus";
import type { Sight } from "../../state/microcode";
import { BACKWARD, type Command, FORWARD, RUN } from "../commands";
import { usePage } from "../page";
import { Group } from "../Toolbar";

/** The value that stands for a case from elsewhere. No test of the file has it as its title. */
const GIVEN = "given";

/** Microcode has no calls, so the commands that step over one only repeat others. */
const forMicrocode = (commands: Command[]): Command[] =>
	commands.filter(
		({ cycleMotion, name }) => cycleMotion && !name.endsWith(" over"),
	);

function StartChoice({ sight }: { sight: Sight }): JSX.Element {
	const { microcode } = usePage();
	const given = microcode.givenCase.value;
	const titles = sight.report.runs.map((run) => run.case.title);

	return (
		<label>
			Test
			<select
				value={given ? GIVEN : sight.start.title}
				onChange={({ currentTarget }) =>
					microcode.chooseStart(currentTarget.value)
				}
			>
				{titles.map((title) => (
					<option key={title}>{title}</option>
				))}
				{given && <option value={GIVEN}>{given.title}</option>}
			</select>
		</label>
	);
}

function BusChoice({ sight }: { sight: Sight }): JSX.Element {
	const { microcode } = usePage();
	const { bus, fitsBothBuses } = sight.report;

	return (
		<label
			title={fitsBothBuses ? "" : "The signals of this file settle its bus"}
		>
			Bus
			<select
				value={bus}
				disabled={!fitsBothBuses}
				onChange={({ currentTarget }) =>
					microcode.chooseBus(currentTarget.value as Bus)
				}
			>
				<option value="oneByte">one byte</option>
				<option value="twoByte">two bytes</option>
			</select>
		</label>
	);
}

export function MicroToolbar(): JSX.Element {
	const sight = usePage().microcode.sight.value;
	return (
		<section class="toolbar" aria-label="Controls">
			<Group commands={forMicrocode(RUN)} />
			<Group commands={forMicrocode([...FORWARD, ...BACKWARD])} />
			{sight && (
				<div class="choices">
					<StartChoice sight={sight} />
					<BusChoice sight={sight} />
				</div>
			)}
		</section>
	);
}

function statusWords({ moment: { line, view, ending } }: Sight): string {
	if (line === null) return ending[0] ?? "";
	return view.fault ? `A fault on line ${line}` : `At line ${line}`;
}

export function MicroTimeline(): JSX.Element | null {
	const { microcode } = usePage();
	const sight = microcode.sight.value;
	if (!sight) return null;

	const { position, cycles } = sight.moment;
	return (
		<footer class="timeline">
			<output aria-label="Status">{statusWords(sight)}</output>
			<input
				type="range"
				aria-label="Timeline"
				max={cycles}
				value={position}
				onInput={({ currentTarget }) =>
					microcode.goTo(currentTarget.valueAsNumber)
				}
			/>
			<span class="count">
				{position} of {cycles} cycles run
			</span>
		</footer>
	);
}
