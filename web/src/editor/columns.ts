// Tab and Enter keep to the columns that the formatter uses.
import { indentLess, indentMore } from "@codemirror/commands";
import { countColumn, EditorSelection } from "@codemirror/state";
import type { Command, KeyBinding } from "@codemirror/view";

const MNEMONIC = 9;
const COLUMNS = [MNEMONIC, 17, 29];

const toNextColumn: Command = (view) => {
  const { state } = view;
  if (!state.selection.main.empty) return indentMore(view);
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  const column = countColumn(line.text, state.tabSize, head - line.from);
  const width = (COLUMNS.find((stop) => stop > column) ?? column + 4) - column;
  const present = /^ */.exec(line.text.slice(head - line.from))?.[0].length ?? 0;
  const changes = { from: head, insert: " ".repeat(Math.max(0, width - present)) };
  view.dispatch({ changes, selection: EditorSelection.cursor(head + width), userEvent: "input" });
  return true;
};

const toPreviousColumn: Command = (view) => {
  const { head, empty } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  if (!empty) return indentLess(view);
  const stop = line.from + (COLUMNS.findLast((stop) => stop < head - line.from) ?? 0);
  const isBlank = view.state.sliceDoc(stop, line.to).trim() === "";
  view.dispatch({ changes: isBlank ? { from: stop, to: line.to } : [], selection: { anchor: stop } });
  return true;
};

export const columnKeys: KeyBinding[] = [{ key: "Tab", run: toNextColumn, shift: toPreviousColumn }];
