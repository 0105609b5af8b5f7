// The two views of the run's profile: the tree of calls over the timeline, and the statistics.
import type { JSX } from "preact";
import { CallTree } from "../../draw/CallTree";
import { grouped } from "../../draw/numbers";
import { Statistics } from "../../draw/Statistics";
import { sentence } from "../../state/wording";
import { usePage } from "../page";
import { SCROLLABLE } from "../parts/prose";

/** Why there is no whole profile yet. */
function Delay(): JSX.Element | null {
	const { profile, failure } = usePage().profiler.current.value;
	if (profile?.isComplete) return null;

	let words = "This is worked out when the run stops.";
	if (profile) words = `Working: ${grouped(profile.steps)} steps so far…`;
	if (failure) words = sentence(failure);
	return (
		<p role="status" class="quiet delay">
			{words}
		</p>
	);
}

export function Calls(): JSX.Element | null {
	const { layout, motions, profiler, run } = usePage();
	const view = run.view.value;
	if (!layout.showsCalls.value || !view) return null;

	const { profile } = profiler.current.value;
	return (
		<section class="calls" aria-label="Tree of calls" {...SCROLLABLE}>
			<Delay />
			{profile && (
				<CallTree
					profile={profile}
					step={view.step}
					onTravel={(step) => motions.travel({ to: "step", step })}
					onShowFrom={(step) => profiler.showTreeFrom(step)}
				/>
			)}
		</section>
	);
}

export function Counts(): JSX.Element {
	const { profile } = usePage().profiler.current.value;
	return (
		<>
			<Delay />
			{profile && <Statistics profile={profile} />}
		</>
	);
}
