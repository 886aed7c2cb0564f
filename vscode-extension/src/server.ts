import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { SELECTOR } from "./documents.js";
import { OnType } from "./on-type.js";
import type { Status } from "./protocol.js";

/** The language server, which starts when it is first needed. */
export class Server {
  readonly #statuses = new vscode.EventEmitter<Status>();
  readonly onStatus = this.#statuses.event;
  readonly onType = new OnType(this);
  readonly #log = vscode.window.createOutputChannel("Shakkil", { log: true });
  readonly #bundled: string;
  #client?: Promise<LanguageClient>;

  constructor(context: vscode.ExtensionContext) {
    this.#bundled = context.asAbsolutePath(process.platform === "win32" ? "out/shakkil.exe" : "out/shakkil");
  }

  get program(): string {
    return vscode.workspace.getConfiguration("shakkil.server").get<string>("path") || this.#bundled;
  }

  /** The options of every command that runs a model. */
  get options(): string[] {
    const settings = vscode.workspace.getConfiguration("shakkil.server");
    return ["device", "threads", "models"].flatMap((name) => {
      const value = settings.get<string | number>(name);
      return value ? [`--${name}=${value}`] : [];
    });
  }

  start(): Promise<LanguageClient> {
    return (this.#client ??= this.#launch());
  }

  async stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    // One that never started has nothing to stop.
    await client?.then((client) => client.dispose()).catch(() => undefined);
  }

  /** Restarts the server if it has been needed, as after a change to the settings that it reads only at its start. */
  async restart(): Promise<void> {
    if (!this.#client) return;
    await this.stop();
    await this.start();
  }

  async request<Result>(method: string, document: vscode.TextDocument, params: object): Promise<Result> {
    return (await this.start()).sendRequest(method, { textDocument: { uri: document.uri.toString() }, ...params });
  }

  async execute(command: string, document: vscode.TextDocument, params: object): Promise<unknown> {
    return (await this.start()).sendRequest("workspace/executeCommand", {
      command: `shakkil.server.${command}`,
      arguments: [{ uri: document.uri.toString(), ...params }],
    });
  }

  /** Tells the server where the reader is, so that findings are shown there first. */
  async focus(document: vscode.TextDocument, { line, character }: vscode.Position): Promise<void> {
    const params = { textDocument: { uri: document.uri.toString() }, position: { line, character } };
    await (await this.start()).sendNotification("shakkil/focus", params);
  }

  async #launch(): Promise<LanguageClient> {
    const client = new LanguageClient(
      "shakkil",
      "Shakkil",
      { command: this.program, args: ["lsp", ...this.options] },
      {
        documentSelector: SELECTOR,
        outputChannel: this.#log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => vscode.workspace.getConfiguration().get("shakkil"),
        synchronize: { configurationSection: "shakkil" },
        middleware: { handleRegisterCapability: (params, next) => this.onType.register(params, next) },
      },
    );
    client.onNotification("shakkil/status", (status: Status) => this.#statuses.fire(status));
    try {
      await client.start();
    } catch (error) {
      this.#statuses.fire({ device: null, error: `${this.program} did not start: ${String(error)}` });
      throw error;
    }
    return client;
  }
}
