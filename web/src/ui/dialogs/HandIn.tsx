// The report of a program and its tests, to print or to download with the program.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { WorkFile } from "../../state/format";
import { forThePage } from "../../state/wording";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Fault, Field } from "../parts/fields";
import { Modal, STAY } from "../parts/Modal";

const AUTHOR = "author";

function Report({ program }: { program: WorkFile }): JSX.Element | null {
	const { handIn } = usePage();
	const frame = useRef<HTMLIFrameElement>(null);
	const outcome = handIn.outcome.value;
	if (outcome?.standing !== "current") return null;
	if (outcome.isWorking) return <p role="status">Running the tests…</p>;

	const { result, failure = "" } = outcome;
	if (!result) return <Fault text={forThePage(failure)} />;
	return (
		<>
			<iframe
				ref={frame}
				class="report"
				title="Report"
				srcdoc={result.report}
			/>
			<div class="actions">
				<span role="status">{result.summary}.</span>
				<Button
					class="framed"
					onClick={() => handIn.downloadZip(program, result)}
				>
					Download zip
				</Button>
				<Button
					class="primary"
					onClick={() => frame.current?.contentWindow?.print()}
				>
					Print or save as PDF
				</Button>
			</div>
		</>
	);
}

export function HandIn({ file }: { file: WorkFile }): JSX.Element {
	const { handIn, preferences } = usePage();
	const [author, setAuthor] = useState(() => preferences.get(AUTHOR) ?? "");
	// The name in the report. One that was made under another name is not offered.
	const [signedBy, setSignedBy] = useState<string>();
	useEffect(() => () => handIn.stop(), []);

	if (!handIn.specification.value) {
		return (
			<Modal title="Hand in">
				<p>
					The report shows the results of testing, and {file.name} has no tests
					yet. Run it, and then press <b>Keep as a test</b> above the terminal.
				</p>
			</Modal>
		);
	}

	async function make(): Promise<typeof STAY> {
		preferences.set(AUTHOR, author);
		setSignedBy(author);
		await handIn.make(author);
		return STAY;
	}

	const outcome = handIn.outcome.value;
	const isMade =
		signedBy === author && outcome?.standing === "current" && !!outcome.result;
	const action = isMade ? undefined : "Make the report";

	return (
		<Modal title="Hand in" action={action} onSubmit={make}>
			<Field label="Your name" name="name" value={author} onInput={setAuthor} />
			<p class="quiet">
				The report has the listing of {file.name}, each test of{" "}
				{handIn.specification.value.name} run afresh, and the lines that no run
				reached.
			</p>
			{signedBy === author && <Report program={file} />}
		</Modal>
	);
}
