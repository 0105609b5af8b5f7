// The buttons that move a run.
import type { JSX } from "preact";
import {
	BACKWARD,
	type Command,
	FORWARD,
	isEnabled,
	perform,
	RUN,
} from "./commands";
import { usePage } from "./page";
import { Button } from "./parts/Button";
import { RateChoice } from "./parts/RateChoice";

export function Group({ commands }: { commands: Command[] }): JSX.Element {
	const page = usePage();
	return (
		<div class="group">
			{commands.map((command) => (
				<Button
					key={command.name}
					class={command.name === "Run" ? "primary" : ""}
					title={`${command.name} (${command.key})`}
					// A disabled button would lose the keyboard's focus in the middle of a run.
					aria-disabled={!isEnabled(page, command)}
					onClick={() => perform(page, command)}
				>
					<svg viewBox="0 0 16 16" aria-hidden="true">
						<path d={command.icon} />
					</svg>
					<span>{command.name}</span>
				</Button>
			))}
		</div>
	);
}

export function Toolbar(): JSX.Element {
	const { motions } = usePage();
	return (
		<section class="toolbar" aria-label="Controls">
			<Group commands={RUN} />
			<Group commands={FORWARD} />
			<Group commands={BACKWARD} />
			<span class="rate">
				<span aria-hidden="true">Slow motion</span>
				<RateChoice label="Slow motion" rate={motions.slowMotion} mayBeOff />
			</span>
		</section>
	);
}
