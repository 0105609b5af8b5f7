// Find and replace. In a program `\n` is a backslash and a letter, so only a regular expression has escapes.
import { SearchQuery, search, setSearchQuery } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";

/** CodeMirror's panel forgets `literal` whenever one of its fields is edited. */
const keepLiteral = EditorState.transactionExtender.of(({ effects }) => {
	const query = effects.find((effect) => effect.is(setSearchQuery))?.value;
	if (!query || query.literal === !query.regexp) return null;

	const literal = new SearchQuery({ ...query, literal: !query.regexp });
	return { effects: setSearchQuery.of(literal) };
});

export const literalSearch: Extension = [
	search({ top: true, literal: true }),
	keepLiteral,
];
