import { ArenaTab } from "./arena/tab";
import type { PageData } from "./data";
import { Answers } from "./rules/answers";
import { MatrixTab } from "./rules/matrix";
import { SceneTab } from "./scene/tab";
import { SoftTab } from "./soft/tab";
import controlStyle from "./styles/controls.css";
import frameStyle from "./styles/frame.css";
import matrixStyle from "./styles/matrix.css";
import panelStyle from "./styles/panel.css";
import { fill, h, icon } from "./ui/dom";
import { counted } from "./ui/format";
import type { Tab } from "./ui/keys";
import { segments } from "./ui/widgets";

function summary({ kind, rules, scene, arena }: PageData): string {
  const entries = counted(rules.names.length, kind === "scene" ? "collider" : "object");
  if (scene)
    return `${scene.dimensions}D scene · ${entries} · ${counted(scene.contactCount, "contact")} · ${rules.dialect}`;
  if (!arena) return `${kind} · ${entries} · ${rules.dialect}`;
  return `arena · ${counted(arena.agents.length, "agent")} · ${counted(arena.steps.at(-1) ?? 0, "step")}`;
}

function tabMakers({ scene, soft, arena, rules }: PageData): Map<string, () => Tab> {
  const answers = new Answers(rules);
  const makers = new Map<string, () => Tab>();
  if (scene) makers.set("Scene", () => new SceneTab(scene, answers));
  if (soft) makers.set("Scene", () => new SoftTab(soft, answers));
  if (arena) makers.set("Arena", () => new ArenaTab(arena));
  makers.set("Matrix", () => new MatrixTab(answers));
  // With nothing to draw, the matrix is what the reader came for.
  return scene?.parts.form === "" && rules.names.length > 0 ? new Map([...makers].reverse()) : makers;
}

function start(page: PageData): void {
  const makers = tabMakers(page);
  const tabs = new Map<string, Tab>();
  const main = h("main");
  let current: Tab;

  const open = (name: string): void => {
    for (const tab of tabs.values()) tab.element.hidden = true;
    const made = tabs.get(name) ?? makers.get(name)?.();
    if (!made) return;
    current = made;
    current.element.hidden = false;
    if (tabs.has(name)) return;
    tabs.set(name, current);
    main.append(current.element);
    const other = (): void => switcher.querySelector<HTMLElement>("[aria-pressed=false]")?.click();
    if (makers.size > 1) current.keys.add(["M"], "To the matrix and back", other);
    current.keys.add(["?"], "This list", () => current.keys.showHelp());
  };

  const names = [...makers.keys()];
  const switcher = segments("Page", names, open);
  const alarms = page.rules.findings.filter(({ severity }) => severity !== "note").length;
  const badge = h("span", { class: "badge", title: "Lint errors and warnings" }, alarms > 99 ? "99+" : String(alarms));
  if (alarms > 0) switcher.children[names.indexOf("Matrix")].append(badge);

  const help = { class: "plain help", "aria-label": "Keyboard", title: "Keyboard (?)" };
  const header = h(
    "header",
    { class: "masthead" },
    icon("sieve"),
    h("div", { class: "titles" }, h("h1", {}, page.title), h("p", {}, summary(page))),
    names.length > 1 && switcher,
    h("button", { ...help, onclick: () => current.keys.showHelp() }, icon("keys")),
  );
  const notes = h("ul", { class: "notes", "aria-label": "Notes" }, ...page.notes.map((note) => h("li", {}, note)));

  document.head.append(h("style", {}, frameStyle, controlStyle, panelStyle, matrixStyle));
  fill(document.body, header, page.notes.length > 0 && notes, main);
  open(names[0]);
  addEventListener("keydown", (event) => {
    if (!document.querySelector("dialog")) current.keys.handle(event);
  });
}

start(JSON.parse(document.getElementById("tamis-data")?.textContent ?? ""));
