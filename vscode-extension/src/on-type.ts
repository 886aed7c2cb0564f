import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { hasArabic } from "./documents.js";
import { toEditor, toServer } from "./ranges.js";
import type { Server } from "./server.js";

const METHOD = "textDocument/onTypeFormatting";

/**
 * Diacritize-as-you-type. The extension sends the server's on-type formatting requests itself: VS Code would need
 * `editor.formatOnType` as well, and asks one formatter only, so Shakkil would displace the user's own.
 */
export class OnType {
  #triggers: string[] = [];
  readonly #server: Server;

  constructor(server: Server) {
    this.#server = server;
  }

  /** Keeps the on-type registration from VS Code and passes on the rest. */
  async register({ registrations }: lsp.RegistrationParams, next: lsp.RegistrationRequest.HandlerSignature) {
    const ours = registrations.find(({ method }) => method === METHOD);
    if (ours) {
      const options = ours.registerOptions as lsp.DocumentOnTypeFormattingOptions;
      this.#triggers = [options.firstTriggerCharacter, ...(options.moreTriggerCharacter ?? [])];
    }
    const token = new vscode.CancellationTokenSource().token;
    await next({ registrations: registrations.filter((registration) => registration !== ours) }, token);
  }

  async changed({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const [change, ...others] = contentChanges;
    // A reason is an undo or a redo.
    if (!change || others.length > 0 || reason || editor?.document !== document || !hasArabic(document)) return;
    const ch = change.text.replace(/^\r?\n[ \t]*$/, "\n");
    if (!this.#triggers.includes(ch) || !vscode.workspace.getConfiguration("shakkil").get("diacritizeOnType")) return;

    const { version } = document;
    const cursor = document.positionAt(change.rangeOffset + change.text.length);
    const params = { position: toServer(new vscode.Range(cursor, cursor)).end, ch, options: OPTIONS };
    const edits = await this.#server.request<lsp.TextEdit[] | null>(METHOD, document, params);
    if (!edits?.length || document.version !== version) return;
    await editor.edit((builder) => edits.forEach(({ range, newText }) => builder.replace(toEditor(range), newText)));
  }
}

/** The protocol requires these; marks do not depend on them. */
const OPTIONS = { tabSize: 4, insertSpaces: true };
