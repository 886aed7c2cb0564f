import * as vscode from "vscode";
import { hasArabic } from "./documents.js";
import type { Status } from "./protocol.js";

/** The device and the count of findings, shown while the active document has Arabic. */
export class StatusItem {
  readonly #item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  readonly #documents = new Map<string, NonNullable<Status["document"]>>();
  #server: Status = { device: null, error: null };

  constructor() {
    this.#item.name = "Shakkil";
  }

  update(status: Status): void {
    this.#server = status;
    if (status.document) this.#documents.set(status.document.uri, status.document);
    this.draw();
  }

  forget(document: vscode.TextDocument): void {
    this.#documents.delete(document.uri.toString());
  }

  draw(): void {
    const active = vscode.window.activeTextEditor?.document;
    void vscode.commands.executeCommand("setContext", "shakkil.arabic", hasArabic(active));
    if (!hasArabic(active)) return this.#item.hide();
    const { device, error } = this.#server;
    const { findings = 0, analysing = true } = this.#documents.get(active.uri.toString()) ?? {};
    const icon = error ? "error" : analysing ? "sync~spin" : findings > 0 ? "eye" : "check";
    const state = device ? ` · ${device.toUpperCase()} · ${findings} ${findings === 1 ? "finding" : "findings"}` : "";
    this.#item.text = `$(${icon}) Shakkil${error ? "" : state}`;
    this.#item.tooltip = error ?? "Go to the next unsure word";
    this.#item.command = error ? "shakkil.doctor" : "shakkil.nextFinding";
    this.#item.show();
  }

  dispose(): void {
    this.#item.dispose();
  }
}
