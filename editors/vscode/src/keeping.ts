// From a run to a test: the latest run becomes a case of its program's specification.
import { basename, dirname, relative } from "node:path";
import { Range, WorkspaceEdit, workspace } from "vscode";
import type { KeepWanted } from "../../../web/generated/KeepWanted";
import type { KeptCase } from "../../../web/generated/KeptCase";
import { sentence } from "../../../web/src/state/wording";
import { bytesOf, uriOf } from "./files";
import { showNews } from "./launch";
import { withEnding } from "./paths";
import type { Run } from "./runs";
import { pickSpecification } from "./specification";
import type { Testing } from "./testing";

async function caseOf(run: Run, wanted: KeepWanted): Promise<KeptCase> {
	try {
		return await run.request<KeptCase>("pep9/keep", wanted);
	} catch (why) {
		throw new Error(sentence(why));
	}
}

/** It is one undo in the specification's editor. */
async function addTo(specification: string, run: Run): Promise<KeptCase> {
	const document = await workspace.openTextDocument(uriOf(specification));
	const { version, isDirty } = document;
	const kept = await caseOf(run, { in: "existing", text: document.getText() });

	const edit = new WorkspaceEdit();
	edit.replace(document.uri, new Range(0, 0, document.lineCount, 0), kept.text);
	const isAdded =
		document.version === version && (await workspace.applyEdit(edit));
	if (!isAdded)
		throw new Error(`${basename(specification)} could not be changed.`);

	// Edits that the user has not saved are not saved for them.
	if (!isDirty) await document.save();
	return kept;
}

async function create(specification: string, run: Run): Promise<KeptCase> {
	if (await bytesOf(specification))
		throw new Error(
			`${basename(specification)} exists, and is not this program's specification. Rename one of the two.`,
		);

	const { program, os } = run.launch;
	const fromFolder = (path: string) =>
		relative(dirname(specification), path).replaceAll("\\", "/");
	const kept = await caseOf(run, {
		in: "new",
		program: fromFolder(program),
		os: os ? fromFolder(os) : "",
	});
	await workspace.fs.writeFile(uriOf(specification), Buffer.from(kept.text));
	return kept;
}

export async function keepRun(
	run: Run | undefined,
	testing: Testing,
): Promise<void> {
	if (!run) throw new Error("Run a program first.");
	const { program } = run.launch;
	if (uriOf(program).scheme === "untitled")
		throw new Error(
			"Save the program and run it again, so that its tests have a place.",
		);
	if (await run.isStale())
		throw new Error(
			`${basename(program)} has changed since it ran. Run it again.`,
		);

	const own = await testing.specificationsOf(program);
	const name =
		own.length === 0
			? withEnding(program, ".toml")
			: await pickSpecification(own);
	if (!name) return;

	const kept = await (own.length === 0 ? create : addTo)(name, run);
	await testing.update(name);
	showNews(`Kept in ${basename(name)} as "${kept.caseName}".`);
}
