// Names of files. Nothing here needs VS Code, so that it can be tested alone.

/** The core compares names as text, and on Windows VS Code writes a drive's letter in either case. */
export function oneSpelling(name: string): string {
	return name.replace(/^[A-Z](?=:[\\/])/, (drive) => drive.toLowerCase());
}

/** The name of a file that belongs to a program, as `sum.toml` does to `sum.pep`. */
export function withEnding(program: string, ending: string): string {
	return program.replace(/\.pepo?$/i, "") + ending;
}
