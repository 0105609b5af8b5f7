// The registers, the flags, and the next instruction decoded.
import type { JSX } from "preact";
import type { Next } from "../../../generated/Next";
import type { Register } from "../../../generated/Register";
import type { View } from "../../../generated/View";
import { hex } from "../../draw/numbers";
import { RegisterBank } from "../../draw/RegisterBank";
import type { Subject } from "../../state/layout";
import { usePage } from "../page";
import { Pane } from "../parts/Pane";

function subjectOf({ name, value, flag }: Register): Subject {
	return {
		title: name,
		value: flag ? String(value) : `0x${hex(value)}`,
		where: { to: "register", name },
	};
}

function Decoded({ next }: { next: Next }): JSX.Element {
	return (
		<dl class="next">
			<dt>Next</dt>
			<dd class="one-line" title={next.summary}>
				<b>{next.text}</b> <span class="prose quiet">{next.summary}</span>
			</dd>
			<dt>Bits</dt>
			<dd>
				{next.opcodeBits}
				<u title="The addressing mode">{next.modeBits}</u> {next.specifierBits}
			</dd>
			<dt>Operand</dt>
			<dd>
				<span class="prose quiet">{next.mode ? `${next.mode}: ` : "none"}</span>
				{next.operand}
			</dd>
		</dl>
	);
}

export function Registers({ view }: { view: View }): JSX.Element {
	const { layout } = usePage();
	const pick = (register: Register, anchor: DOMRect) =>
		layout.open({ is: "inspect", subject: subjectOf(register), anchor });
	const hint = <span class="quiet">Click a value to ask who wrote it</span>;
	return (
		<Pane title="Registers" name="registers" tools={hint}>
			<RegisterBank registers={view.registers} onPick={pick} />
			{view.next && <Decoded next={view.next} />}
		</Pane>
	);
}
