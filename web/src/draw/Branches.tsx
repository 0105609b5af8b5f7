// A tree, drawn downward from its root. The browser lays it out, as lists within lists.
import type { ComponentChildren, JSX } from "preact";

export interface Branch {
	key: string;
	node: ComponentChildren;
	children: Branch[];
}

export function Branches({ of }: { of: Branch[] }): JSX.Element {
	return (
		<ul class="branches">
			{of.map(({ key, node, children }) => (
				<li key={key}>
					{node}
					{children.length > 0 && <Branches of={children} />}
				</li>
			))}
		</ul>
	);
}
