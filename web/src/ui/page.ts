// How the store and the editor reach each part of the page.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Editor } from "../editor/editor";
import type { Store } from "../state/store";

export interface Page extends Store {
	editor: Editor;
	/** Absent in the debugger that the desk itself opens. */
	openDesk?(): void;
}

export const PageContext = createContext<Page | undefined>(undefined);

export function usePage(): Page {
	const page = useContext(PageContext);
	if (!page) throw new Error("this part must be drawn inside a PageContext");
	return page;
}
