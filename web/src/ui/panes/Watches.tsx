// Expressions whose values are shown at every stop.
import type { JSX } from "preact";
import type { Watch } from "../../../generated/Watch";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Entry, NUMBER_RULE } from "../parts/fields";
import { prose } from "../parts/prose";

function Value({ watch }: { watch: Watch | undefined }): JSX.Element {
	if (!watch?.failed) return <>{watch?.value}</>;
	return <span class="prose quiet">{prose(watch.value)}</span>;
}

export function Watches({ values }: { values: Watch[] }): JSX.Element {
	const { watches } = usePage().run;
	const without = (text: string) => watches.value.filter((it) => it !== text);
	const add = (text: string) => {
		watches.value = [...without(text), text];
	};
	const remove = (text: string) => {
		watches.value = without(text);
	};

	return (
		<div class="watches">
			<Entry
				label="Add a watch"
				hint="Add a watch: sum, v[2], p->next, $a + 1"
				onEnter={add}
			/>
			<p class="quiet reading">{NUMBER_RULE}</p>
			<ul aria-label="Watches">
				{watches.value.map((text, index) => (
					<li key={text}>
						<span>
							{text} = <Value watch={values[index]} />
						</span>
						<Button aria-label={`Remove ${text}`} onClick={() => remove(text)}>
							×
						</Button>
					</li>
				))}
			</ul>
		</div>
	);
}
