// Watch expressions, and the debugger's console.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Watch } from "../../generated/Watch";
import { command } from "../state/motions";
import { reasonOf } from "../state/notices";
import { watches } from "../state/run";
import { Entry, SCROLLABLE } from "./Panes";
import { prose } from "./prose";

const LONGEST_LOG = 40_000;
const log = signal(
	"The commands of pep9 debug work here. Type help for the list.\n",
);

export function Watches({ values }: { values: Watch[] }): JSX.Element {
	const set = (expressions: string[]) => {
		watches.value = [...new Set(expressions)];
	};
	return (
		<div class="watches">
			<Entry
				label="Add a watch"
				hint="Add a watch: sum, v[2], p->next, $a + 1"
				onEnter={(it) => set([...watches.value, it])}
			/>
			<ul aria-label="Watches">
				{watches.value.map((text, at) => (
					<li key={text}>
						<span>
							{text} ={" "}
							{values[at]?.failed ? (
								<span class="prose quiet">{prose(values[at].value)}</span>
							) : (
								values[at]?.value
							)}
						</span>
						<button
							type="button"
							aria-label={`Remove ${text}`}
							onClick={() => set(watches.value.filter((it) => it !== text))}
						>
							×
						</button>
					</li>
				))}
			</ul>
		</div>
	);
}

export function Console(): JSX.Element {
	const shown = useRef<HTMLPreElement>(null);
	useLayoutEffect(
		() => shown.current?.scrollTo(0, shown.current.scrollHeight),
		[log.value],
	);
	async function enter(line: string): Promise<void> {
		const reply = await command(line).catch(reasonOf);
		log.value = `${log.value}> ${line}\n${reply && `${reply}\n`}`.slice(
			-LONGEST_LOG,
		);
	}
	return (
		<div class="console">
			<pre ref={shown} role="log" aria-label="Console" {...SCROLLABLE}>
				{log.value}
			</pre>
			<Entry label="Command" hint="Command" onEnter={enter} />
		</div>
	);
}
