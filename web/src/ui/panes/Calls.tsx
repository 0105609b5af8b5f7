// The two views of the run's profile: the tree of calls over the timeline, and the statistics.
import type { JSX } from "preact";
import { CallTree } from "../../draw/CallTree";
import { Delay } from "../../draw/Delay";
import { Statistics } from "../../draw/Statistics";
import { usePage } from "../page";
import { Divider } from "../parts/Divider";
import { SCROLLABLE } from "../parts/prose";

export function Calls(): JSX.Element | null {
	const { layout, motions, profiler, run } = usePage();
	const view = run.view.value;
	if (!layout.showsCalls.value || !view) return null;

	const { profile, failure } = profiler.current.value;
	return (
		<>
			<Divider name="the tree" axis="y" sizes="next" />{" "}
			<section class="calls" aria-label="Tree of calls" {...SCROLLABLE}>
				<Delay profile={profile} failure={failure} />
				{profile && (
					<CallTree
						profile={profile}
						step={view.step}
						onTravel={(step) => motions.travel({ to: "step", step })}
						onShowFrom={(step) => profiler.showTreeFrom(step)}
					/>
				)}
			</section>
		</>
	);
}

export function Counts(): JSX.Element {
	const { profile, failure } = usePage().profiler.current.value;
	return (
		<>
			<Delay profile={profile} failure={failure} />
			{profile && <Statistics profile={profile} />}
		</>
	);
}
