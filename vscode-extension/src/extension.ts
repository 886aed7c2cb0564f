import * as vscode from "vscode";
import { registerCommands } from "./commands.js";
import { debounce } from "./debounce.js";
import { hasArabic, watchForArabic } from "./documents.js";
import { PreviewPanel } from "./preview.js";
import { Server } from "./server.js";
import { StatusItem } from "./status.js";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const status = new StatusItem();
  const preview = new PreviewPanel(context, server);
  const scrolled = debounce(() => {
    const editor = vscode.window.activeTextEditor;
    const top = editor?.visibleRanges[0]?.start;
    return top && hasArabic(editor.document) && server.focus(editor.document, top);
  });
  // A server that fails to start says so in the status item, and a word that is not marked in time stays bare.
  const quietly = (work: Promise<unknown>) => void work.catch(() => undefined);
  context.subscriptions.push(
    status,
    preview,
    ...registerCommands(server, preview),
    server.onStatus((news) => status.update(news)),
    watchForArabic(() => {
      status.draw();
      quietly(server.start());
    }),
    vscode.window.onDidChangeActiveTextEditor(() => status.draw()),
    vscode.window.onDidChangeTextEditorVisibleRanges(scrolled),
    vscode.workspace.onDidCloseTextDocument((document) => status.forget(document)),
    vscode.workspace.onDidChangeTextDocument((event) => quietly(server.onType.changed(event))),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("shakkil.server")) quietly(server.restart());
    }),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
