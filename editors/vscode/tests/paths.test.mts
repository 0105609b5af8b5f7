import assert from "node:assert/strict";
import { test } from "node:test";
import { oneSpelling } from "../src/paths";

test("a file on Windows has one name, whichever way its drive is written", () => {
	assert.equal(oneSpelling("C:\\Lab\\A.pep"), "c:\\Lab\\A.pep");
	assert.equal(oneSpelling("c:\\Lab\\A.pep"), "c:\\Lab\\A.pep");
	assert.equal(oneSpelling("/Lab/C:/A.pep"), "/Lab/C:/A.pep");
	assert.equal(oneSpelling("untitled:Untitled-1"), "untitled:Untitled-1");
});
