// The column that shows the datapath.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Datapath } from "../../draw/datapath/Datapath";
import type { Sight } from "../../state/microcode";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Pane } from "../parts/Pane";
import { SCROLLABLE } from "../parts/prose";

/** For when the editor is out of sight. */
function CycleText({ sight }: { sight: Sight }): JSX.Element {
	const { line } = sight.moment;
	const text = line === null ? "" : sight.file.text.split("\n", line).at(-1);
	return <p class="cycle-text">{text}</p>;
}

export function Cpu(): JSX.Element {
	const sight = usePage().microcode.sight.value;
	const [isEnlarged, setEnlarged] = useState(false);
	const enlarge = (
		<Button
			class="framed"
			aria-pressed={isEnlarged}
			onClick={() => setEnlarged(!isEnlarged)}
		>
			Enlarge
		</Button>
	);

	return (
		<div class={isEnlarged ? "column cpu enlarged" : "column cpu"}>
			<Pane title="Datapath" name="circuit" tools={enlarge}>
				<div class="drawing" {...SCROLLABLE}>
					{sight && <Datapath moment={sight.moment} />}
					{sight && <CycleText sight={sight} />}
				</div>
			</Pane>
		</div>
	);
}
