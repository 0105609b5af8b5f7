// The one place where saved data of an earlier version becomes today's.
// To change the format, add a step here that takes a file from the last version to the new one.

/** A step may throw on damaged data. What the last one gives is checked by `read`. */
type Step = (file: never) => unknown;

interface Version1 {
	settings: { traps: string[] };
}

/** Version 1 saved `NOP=MULA:i,d,s` as the three traps `NOP=MULA:i`, `d` and `s`. */
function rejoinModes(traps: string[]): string[] {
	const joined: string[] = [];
	for (const item of traps) {
		const isMode = !item.includes("=") && joined.at(-1)?.includes(":");
		joined.push(isMode ? `${joined.pop()},${item}` : item);
	}
	return joined;
}

function fromVersion1(file: Version1): unknown {
	const traps = rejoinModes(file.settings.traps);
	const settings = { ...file.settings, traps };
	return { ...file, settings, lineEnd: "\n", belongsTo: "" };
}

const STEPS: Step[] = [fromVersion1];

export const VERSION = STEPS.length + 1;

export function migrate(file: unknown, version: number): unknown {
	let migrated = file;
	for (const step of STEPS.slice(version - 1))
		migrated = step(migrated as never);
	return migrated;
}
