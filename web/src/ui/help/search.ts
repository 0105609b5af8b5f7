// Searching the help.
import type { Help } from "../../../generated/Help";
import type { HelpTable } from "../../../generated/HelpTable";

/** Only what has `sought` in it. A row that is named so comes first, and so does its table. */
export function matchesOf({ tables, lessons }: Help, sought: string): Help {
	const lower = sought.toLowerCase();
	const mentions = (texts: string[]) =>
		texts.join(" ").toLowerCase().includes(lower);
	const isNamed = ([name]: string[]) =>
		name?.toLowerCase() === lower.replace(/^,(?=.)/, "");

	const narrowed = (table: HelpTable): HelpTable => {
		const named = table.rows.filter(isNamed);
		const others = table.rows.filter((row) => !isNamed(row) && mentions(row));
		return { ...table, rows: [...named, ...others] };
	};
	const found = tables.map(narrowed).filter(({ rows }) => rows.length > 0);
	const hasNamedRow = ({ rows }: HelpTable) => Number(rows.some(isNamed));

	return {
		tables: found.toSorted((a, b) => hasNamedRow(b) - hasNamedRow(a)),
		lessons: lessons.filter(({ kind, summary }) => mentions([kind, summary])),
	};
}
