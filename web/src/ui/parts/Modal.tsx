// The frame of every dialog: a form that Enter submits and Esc leaves.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { reasonOf } from "../../state/wording";
import { type Page, usePage } from "../page";
import { Button } from "./Button";
import { Fault } from "./fields";

/** Gives the text of the field with this name. A box that is not ticked has none. */
export type Fields = (name: string) => string;

/** What `onSubmit` gives to keep the dialog open, when it has shown why itself. */
export const STAY = Symbol("stay");

interface Props {
	title: string;
	/** The name of the button that submits. If `onSubmit` throws, the dialog stays and says why. */
	action?: string;
	onSubmit?(field: Fields): unknown;
	/** What it opens beside. Otherwise it opens in the middle. */
	anchor?: DOMRect;
	children: ComponentChildren;
}

const EDGE = 8;
const GAP = 4;

/** Closing the element at once gives the focus back before the caller moves it on. */
export function closeDialog({ layout }: Page): void {
	document.querySelector("dialog")?.close();
	layout.open(undefined);
}

function placeBeside(box: HTMLElement, anchor: DOMRect): void {
	const left = Math.min(anchor.left, innerWidth - box.offsetWidth - EDGE);
	const fitsBelow = anchor.bottom + box.offsetHeight < innerHeight;
	const top = fitsBelow
		? anchor.bottom + GAP
		: anchor.top - box.offsetHeight - GAP;
	box.style.margin = `${Math.max(EDGE, top)}px 0 0 ${Math.max(EDGE, left)}px`;
}

export function Modal(props: Props): JSX.Element {
	const { title, action, onSubmit, anchor, children } = props;
	const page = usePage();
	const box = useRef<HTMLDialogElement>(null);
	const [fault, setFault] = useState("");
	const close = () => closeDialog(page);

	useLayoutEffect(() => {
		if (!box.current) return;
		box.current.showModal();
		if (anchor) placeBeside(box.current, anchor);
		else box.current.querySelector("input")?.select();
	}, [anchor]);

	async function submit(event: Event, form: HTMLFormElement): Promise<void> {
		event.preventDefault();
		const fields = new FormData(form);
		try {
			const outcome = await onSubmit?.((name) =>
				String(fields.get(name) ?? ""),
			);
			if (outcome === STAY) setFault("");
			else close();
		} catch (error) {
			setFault(reasonOf(error));
		}
	}

	return (
		<dialog
			ref={box}
			class={anchor ? "anchored" : ""}
			aria-label={title}
			onCancel={close}
			onPointerDown={({ target }) => target === box.current && close()}
		>
			<form onSubmit={(event) => submit(event, event.currentTarget)}>
				<h2>{title}</h2>
				{children}
				<Fault text={fault} />
				<div class="actions">
					<Button class="framed" onClick={close}>
						{action ? "Cancel" : "Close"}
					</Button>
					{action && (
						<button type="submit" class={anchor ? "framed" : "primary"}>
							{action}
						</button>
					)}
				</div>
			</form>
		</dialog>
	);
}
