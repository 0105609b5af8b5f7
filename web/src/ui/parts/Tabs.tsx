import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props<Name extends string> {
	label: string;
	names: readonly Name[];
	chosen: string;
	onChoose(name: Name): void;
}

export function Tabs<Name extends string>(props: Props<Name>): JSX.Element {
	const { label, names, chosen, onChoose } = props;
	const list = useRef<HTMLDivElement>(null);
	useLayoutEffect(() => {
		list.current
			?.querySelector('[aria-selected="true"]')
			?.scrollIntoView({ block: "nearest", inline: "nearest" });
	}, [chosen]);

	return (
		<div ref={list} class="tabs" role="tablist" aria-label={label}>
			{names.map((name) => (
				<button
					key={name}
					type="button"
					role="tab"
					aria-selected={name === chosen}
					onClick={() => onChoose(name)}
				>
					{name}
				</button>
			))}
		</div>
	);
}
