// Why there is no whole profile yet.
import type { JSX } from "preact";
import type { RunProfile } from "../../generated/RunProfile";
import { sentence } from "../state/wording";
import { grouped } from "./numbers";

export interface Profiled {
	profile?: RunProfile;
	failure?: string;
}

export function Delay({ profile, failure }: Profiled): JSX.Element | null {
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
