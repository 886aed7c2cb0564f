import * as vscode from "vscode";

const LANGUAGES = ["shakkil", "plaintext", "markdown", "html", "latex", "tex", "srt", "vtt", "subtitles"];
const ARABIC = /[\u0621-\u064a\ufb50-\ufdff\ufe70-\ufefc]/;

/** The documents that the server is shown: prose that the user can edit, and not its old versions in a diff. */
export const SELECTOR = LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));

const withArabic = new WeakSet<vscode.TextDocument>();

export function hasArabic(document: vscode.TextDocument | undefined): document is vscode.TextDocument {
  return document !== undefined && withArabic.has(document);
}

/** Calls `found` whenever a document is seen to hold Arabic. An edit costs a look at the new text alone. */
export function watchForArabic(found: () => void): vscode.Disposable {
  const look = (document: vscode.TextDocument, texts: () => string[]) => {
    if (withArabic.has(document) || !vscode.languages.match(SELECTOR, document)) return;
    if (!texts().some((text) => ARABIC.test(text))) return;
    withArabic.add(document);
    found();
  };
  const opened = (document: vscode.TextDocument) => look(document, () => [document.getText()]);
  vscode.workspace.textDocuments.forEach(opened);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidCloseTextDocument((document) => withArabic.delete(document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) =>
      look(document, () => contentChanges.map(({ text }) => text)),
    ),
  );
}
