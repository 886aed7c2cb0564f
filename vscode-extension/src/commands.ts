import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import type { Translation } from "../../server/src/proof/page/types.js";
import { hasArabic } from "./documents.js";
import type { PreviewPanel } from "./preview.js";
import { select, toServer } from "./ranges.js";
import type { Server } from "./server.js";

/** The longest translation that reads well in a notification. */
const SHORT = 300;

export function registerCommands(server: Server, preview: PreviewPanel): vscode.Disposable[] {
  const onSelection = (command: string) =>
    inEditor(({ document, selections }) => server.execute(command, document, { ranges: selections.map(toServer) }));
  const step = (backwards: boolean) =>
    inEditor(async (editor) => {
      const params = { position: toServer(editor.selection).start, backwards };
      const range = await server.request<Range | null>("shakkil/nextFinding", editor.document, params);
      if (range) select(editor, range);
      else vscode.window.setStatusBarMessage("Shakkil has no findings in this document.", 4000);
    });
  const commands: Record<string, () => unknown> = {
    diacritizeSelection: onSelection("diacritize"),
    diacritizeDocument: inEditor(({ document }) => server.execute("diacritize", document, {})),
    removeMarks: onSelection("strip"),
    translateSelection: inEditor((editor) => translate(server, editor)),
    nextFinding: step(false),
    previousFinding: step(true),
    openPreview: inEditor((editor) => preview.open(editor)),
    newManuscript: () => show({ language: "shakkil" }),
    toggleDiacritizeOnType,
    installGpu: async () => (await runInTerminal(server, ["gpu", "install"])) === 0 && server.restart(),
    doctor: () => runInTerminal(server, ["doctor", ...server.options]),
    restart: () => server.restart(),
  };
  return Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`shakkil.${name}`, run));
}

function inEditor(run: (editor: vscode.TextEditor) => unknown): () => unknown {
  return () => {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    // From the walkthrough, no text editor is active.
    const editor = activeTextEditor ?? visibleTextEditors.find(({ document }) => hasArabic(document));
    if (editor && hasArabic(editor.document)) return run(editor);
    void vscode.window.showInformationMessage("Open a document with Arabic in it first.");
    return undefined;
  };
}

async function show(options: { language: string; content?: string }, column?: vscode.ViewColumn): Promise<void> {
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(options), column);
}

async function translate(server: Server, { document, selection }: vscode.TextEditor): Promise<void> {
  const params = { range: toServer(selection) };
  const translation = await server.request<Translation | null>("shakkil/translate", document, params);
  if (!translation) return void vscode.window.showInformationMessage("There is no Arabic here to translate.");
  const content = `${translation.text}${translation.unsure ? " (unsure translation)" : ""}`;
  // A notification would make a link of text in brackets.
  if (content.length > SHORT || /[[\n]/.test(content)) {
    return show({ language: "plaintext", content }, vscode.ViewColumn.Beside);
  }
  void vscode.window
    .showInformationMessage(content, "Copy")
    .then((copy) => copy && vscode.env.clipboard.writeText(translation.text));
}

async function toggleDiacritizeOnType(): Promise<void> {
  const settings = vscode.workspace.getConfiguration("shakkil");
  const on = !settings.get("diacritizeOnType");
  const global = settings.inspect("diacritizeOnType")?.workspaceValue === undefined;
  await settings.update("diacritizeOnType", on, global);
  vscode.window.setStatusBarMessage(`Diacritize as you type is ${on ? "on" : "off"}.`, 4000);
}

/** Runs the `shakkil` command where the user can watch it, and gives its exit status. */
async function runInTerminal(server: Server, args: string[]): Promise<number | undefined> {
  const process = new vscode.ProcessExecution(server.program, args, { cwd: "${userHome}" });
  const name = args.filter((arg) => !arg.startsWith("-")).join(" ");
  const task = new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, name, "shakkil", process);
  const ended = new Promise<number | undefined>((resolve) => {
    const listener = vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      if (execution.task.source !== task.source || execution.task.name !== name) return;
      listener.dispose();
      resolve(exitCode);
    });
  });
  await vscode.tasks.executeTask(task);
  return ended;
}
