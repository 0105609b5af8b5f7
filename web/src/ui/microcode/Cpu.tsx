// The column that shows the datapath.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Datapath } from "../../draw/datapath/Datapath";
import { usePage } from "../page";
import { Button } from "../parts/Button";
import { Pane } from "../parts/Pane";
import { SCROLLABLE } from "../parts/prose";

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
				</div>
			</Pane>
		</div>
	);
}
