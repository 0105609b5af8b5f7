import type { JSX } from "preact";
import type { Status } from "../../generated/Status";
import { grouped } from "../draw/numbers";
import { program } from "../state/files";
import { seek, slowMotion } from "../state/motions";
import { isStale, run, view } from "../state/run";
import { BACKWARD, type Command, FORWARD, perform, RUN } from "./commands";

const SAID: Record<Status, string> = {
	running: "Running",
	waiting: "Waiting for input",
	paused: "Paused",
	breakpoint: "At a breakpoint",
	writer: "Written by the marked line",
	neverWritten: "Nothing wrote it in this run",
	ended: "Finished",
};

function Group({ commands }: { commands: Command[] }): JSX.Element {
	return (
		<div class="group">
			{commands.map((command) => (
				<button
					key={command.name}
					type="button"
					class={command.name === "Run" ? "primary" : ""}
					title={`${command.name} (${command.key})`}
					// A disabled button would lose the keyboard's focus in the middle of a run.
					aria-disabled={command.isEnabled?.() === false}
					onClick={() => perform(command)}
				>
					<svg viewBox="0 0 16 16" aria-hidden="true">
						<path d={command.icon} />
					</svg>
					<span>{command.name}</span>
				</button>
			))}
		</div>
	);
}

export function Toolbar(): JSX.Element {
	return (
		<section class="toolbar" aria-label="Controls">
			<Group commands={RUN} />
			<Group commands={FORWARD} />
			<Group commands={BACKWARD} />
			<label>
				Slow motion
				<select
					value={slowMotion.value}
					onChange={({ currentTarget }) => {
						slowMotion.value = Number(currentTarget.value);
					}}
				>
					<option value="0">off</option>
					{[1, 3, 10, 40].map((rate) => (
						<option key={rate} value={rate}>
							{rate} a second
						</option>
					))}
				</select>
			</label>
		</section>
	);
}

export function Timeline(): JSX.Element | null {
	if (!view.value) return null;
	const { status, trouble, step, earliest, furthest } = view.value;
	const ran = run.value?.sources[0]?.name;
	const said = trouble
		? status === "ended"
			? "Stopped by a fault"
			: "Stopped at a mistake"
		: SAID[status];
	return (
		<footer class="timeline">
			<output aria-label="Status">
				{said}
				{isStale.value && (
					<strong>
						{" "}
						·{" "}
						{ran === program.value.name
							? "out of date"
							: `this run is of ${ran}`}
						: Run starts afresh
					</strong>
				)}
			</output>
			<input
				type="range"
				aria-label="Timeline"
				min={earliest}
				max={furthest}
				value={step}
				onInput={({ currentTarget }) => seek(currentTarget.valueAsNumber)}
			/>
			<span class="count">
				step {grouped(step)} of {grouped(furthest)}
			</span>
		</footer>
	);
}
