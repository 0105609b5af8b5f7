// Each symbol's value, kind and type, with a link to its definition and to each use.
import type { JSX } from "preact";
import type { SymbolRow } from "../../generated/SymbolRow";

type OnGoTo = (line: number) => void;

const TITLES = ["Symbol", "Value", "Kind", "Type", "Used on lines"];

function Row(props: { row: SymbolRow; onGoTo: OnGoTo }): JSX.Element {
	const { name, line, value, kind, holds, uses } = props.row;

	const link = (to: number, text: string) => (
		<button
			key={to}
			type="button"
			class="link"
			title={`Go to line ${to}`}
			onClick={() => props.onGoTo(to)}
		>
			{text}
		</button>
	);

	return (
		<tr>
			<th scope="row" class="notation">
				{line === null ? name : link(line, name)}
			</th>
			<td class="notation">{value}</td>
			<td>{kind}</td>
			<td>{holds}</td>
			<td class="uses">
				{uses.length === 0 ? "none" : uses.map((use) => link(use, String(use)))}
			</td>
		</tr>
	);
}

export function SymbolTable(props: {
	rows: SymbolRow[];
	onGoTo: OnGoTo;
}): JSX.Element {
	const { rows, onGoTo } = props;
	if (rows.length === 0) return <p>This program has no symbols.</p>;

	return (
		<table class="symbols">
			<thead>
				<tr>
					{TITLES.map((title) => (
						<th key={title}>{title}</th>
					))}
				</tr>
			</thead>
			<tbody>
				{rows.map((row) => (
					<Row key={row.name} row={row} onGoTo={onGoTo} />
				))}
			</tbody>
		</table>
	);
}
