import { h, icon } from "./dom";

interface Shortcut {
  keys: string[];
  action: string;
  run: (key: string, event: KeyboardEvent) => void;
}

const symbols: Record<string, string> = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/** Whether the focused control has its own use for the key. */
function isTaken(event: KeyboardEvent): boolean {
  const target = event.target as Element;
  if (target.matches("input[type=search], select")) return true;
  if (target.matches("input[type=range]") && /^(Arrow|Home|End)/.test(event.key)) return true;
  return event.key === " " && target.matches("button, input[type=checkbox]");
}

/** The shortcuts of one tab. */
export class Keys {
  private readonly shortcuts: Shortcut[] = [];

  /** Without `run`, the keys are only listed: some control handles them itself. */
  add(keys: string[], action: string, run?: Shortcut["run"]): void {
    this.shortcuts.push({ keys, action, run: run ?? (() => {}) });
  }

  handle(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || isTaken(event)) return;
    const key = event.key === "=" ? "+" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const shortcut = this.shortcuts.find(({ keys }) => keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut.run(key, event);
  }

  showHelp(): void {
    const rows = this.shortcuts.flatMap(({ keys, action }) => [
      h("dt", {}, ...keys.map((key) => h("kbd", {}, symbols[key] ?? key))),
      h("dd", {}, action),
    ]);
    const close = h("button", { class: "plain", "aria-label": "Close", onclick: () => dialog.close() }, icon("close"));
    const dialog = h(
      "dialog",
      { "aria-label": "Keyboard", onclose: () => dialog.remove() },
      h("header", {}, h("h2", {}, "Keyboard"), close),
      h("dl", { class: "facts" }, ...rows),
    );
    document.body.appendChild(dialog).showModal();
  }
}

/** One of the page's tabs. */
export interface Tab {
  element: HTMLElement;
  keys: Keys;
}
