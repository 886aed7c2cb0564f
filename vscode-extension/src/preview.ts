import { posix } from "node:path";
import * as vscode from "vscode";
import { debounce } from "./debounce.js";
import { hasArabic } from "./documents.js";
import type { Asked, Preview, Told } from "./protocol.js";
import { select, toEditor, toServer } from "./ranges.js";
import type { Server } from "./server.js";

/** The proofreading page beside the editor. It shows the Arabic document that was last active. */
export class PreviewPanel {
  readonly #server: Server;
  readonly #assets: vscode.Uri;
  #panel?: vscode.WebviewPanel;
  #document?: vscode.TextDocument;

  constructor(context: vscode.ExtensionContext, server: Server) {
    this.#server = server;
    this.#assets = vscode.Uri.joinPath(context.extensionUri, "out");
    const changed = debounce(() => this.#tell({ told: "changed" }));
    const moved = debounce(() => {
      const active = vscode.window.activeTextEditor?.document;
      return hasArabic(active) && active !== this.#document ? this.#show(active) : this.#follow();
    });
    context.subscriptions.push(
      server.onStatus(({ document }) => document?.uri === this.#document?.uri.toString() && changed()),
      vscode.window.onDidChangeTextEditorSelection(moved),
      vscode.window.onDidChangeActiveTextEditor(moved),
      vscode.workspace.onDidCloseTextDocument((document) => document === this.#document && this.dispose()),
    );
  }

  open({ document }: vscode.TextEditor): void {
    if (this.#panel) this.#panel.reveal(undefined, true);
    else this.#panel = this.#create();
    this.#show(document);
  }

  dispose(): void {
    this.#panel?.dispose();
  }

  #create(): vscode.WebviewPanel {
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, localResourceRoots: [this.#assets] };
    const panel = vscode.window.createWebviewPanel("shakkil.preview", "Shakkil Preview", beside, options);
    const { webview } = panel;
    const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.#assets, name)).toString();
    const allowed = ["script", "style", "font"].map((kind) => `${kind}-src ${webview.cspSource}`).join("; ");
    webview.html = `<!doctype html><html><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; ${allowed}">
      <link rel="stylesheet" href="${asset("preview.css")}">
      </head><body><script src="${asset("preview.js")}"></script></body></html>`;
    webview.onDidReceiveMessage((asked: Asked) =>
      this.#answer(asked).then(
        (result) => this.#tell({ told: "answer", id: asked.id, result }),
        (error: Error) => this.#tell({ told: "answer", id: asked.id, error: error.message }),
      ),
    );
    panel.onDidDispose(() => (this.#panel = undefined));
    return panel;
  }

  #tell(told: Told): void {
    void this.#panel?.webview.postMessage(told);
  }

  #show(document: vscode.TextDocument): void {
    this.#document = document;
    this.#tell({ told: "document", uri: document.uri.toString(), name: posix.basename(document.uri.path) });
    this.#follow().catch(() => undefined);
  }

  get #editor(): vscode.TextEditor | undefined {
    const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
    return editors.find((editor) => editor?.document === this.#document);
  }

  async #follow(): Promise<void> {
    const editor = this.#editor;
    // While the preview has the focus, the cursor follows it instead.
    if (!editor || !this.#panel?.visible || this.#panel.active) return;
    const { document, selection } = editor;
    const params = { position: toServer(selection).start, count: 1 };
    const { start, passages } = await this.#server.request<Preview>("shakkil/preview", document, params);
    const word = passages[0]?.words.findLastIndex((range) => toEditor(range).start.isBeforeOrEqual(selection.start));
    this.#tell({ told: "cursor", index: start, offset: passages[0]?.view.words[word ?? 0]?.[0] ?? 0 });
  }

  async #answer(asked: Asked): Promise<unknown> {
    const document = this.#document;
    if (document && asked.call === "ready") return this.#show(document);
    if (document?.uri.toString() !== asked.uri) throw new Error("The preview has moved on to another document.");
    const server = this.#server;
    switch (asked.call) {
      case "passages":
        return server.request("shakkil/preview", document, { start: asked.start, count: asked.count });
      case "readings":
        return server.request("shakkil/readings", document, { position: asked.range.start });
      case "translate":
        return server.request("shakkil/translate", document, { range: { ...asked.range, end: asked.range.start } });
      case "reveal":
        return this.#editor && select(this.#editor, asked.range);
      case "replace":
        return server.execute("replace", document, { version: asked.version, range: asked.range, text: asked.text });
      case "ignore":
        return server.execute("ignore", document, { version: asked.version, range: asked.range, code: asked.code });
      case "addWord":
        return server.execute("addWord", document, { word: asked.word });
    }
  }
}
