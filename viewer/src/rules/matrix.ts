import { type Finding, words } from "../data";
import { fill, h } from "../ui/dom";
import { counted } from "../ui/format";
import { Keys, type Tab } from "../ui/keys";
import { emptyState, hint, section, toggle } from "../ui/widgets";
import { type Answers, responses } from "./answers";
import { Grid, type Line } from "./grid";
import { mark, nameTag, verdicts } from "./verdict";

/** Browsers cannot scroll much further than this many lines. */
const mostLines = 400_000;
const mostNamed = 30;

function findingCard(answers: Answers, finding: Finding, show: (entries: number[]) => void): HTMLElement {
  const { severity, code, message, fix, place, objects } = finding;
  const known = objects.filter((entry) => entry < answers.names.length);
  return h(
    "article",
    { class: `finding ${severity}` },
    h("header", {}, h("strong", {}, severity), h("span", { class: "tag" }, code)),
    h("p", {}, message),
    fix && h("p", {}, h("b", {}, "Fix: "), fix),
    place && hint(place),
    known.length > 0 && h("button", { class: "link", onclick: () => show(known) }, "Show in the matrix"),
  );
}

/** The collision matrix as a searchable grid, beside the chosen cell's explanation and the lint findings. */
export class MatrixTab implements Tab {
  readonly element: HTMLElement;
  readonly keys = new Keys();
  private readonly grid: Grid;
  private readonly foldOf: Uint32Array;
  private readonly searches: HTMLInputElement[];
  private readonly explanation = h("div", { class: "result", "aria-live": "polite" });
  private readonly status = h("span", { class: "hint", role: "status" });
  private readonly nothing = h("div", { class: "cover" });
  private folded: boolean;

  constructor(private readonly answers: Answers) {
    this.foldOf = words(answers.rules.foldOf);
    this.folded = answers.names.length > 32;
    this.grid = new Grid(answers, (row, column) => this.explain(row, column));
    this.searches = ["Search rows", "Search columns"].map((label) =>
      h("input", { type: "search", placeholder: label, "aria-label": label, oninput: () => this.search() }),
    );
    const fold = toggle("Merge identical rows", this.folded, (on) => {
      this.folded = on;
      this.search();
    });
    const key = [...responses].reverse().map((response) => h("span", {}, mark(response), response));
    const main = h(
      "div",
      { class: "main matrix" },
      h("div", { class: "bar" }, ...this.searches, fold),
      h("div", { class: "board" }, this.grid.element, this.nothing),
      h("div", { class: "bar foot" }, h("div", { class: "key" }, ...key), this.status),
    );
    const side = h("aside", {}, section("Why", this.explanation), this.findings());
    this.element = h("div", { class: "tab" }, main, side);

    this.keys.add(["/"], "Search", () => this.searches[0].focus());
    this.keys.add(["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"], "Move in the grid", (key) => {
      this.grid.element.focus();
      this.grid.element.dispatchEvent(new KeyboardEvent("keydown", { key }));
    });
    this.search();
  }

  private findings(): HTMLElement {
    const { findings, findingCount } = this.answers.rules;
    const cards = findings.map((finding) => findingCard(this.answers, finding, (entries) => this.focusOn(entries)));
    const rest = findingCount - findings.length;
    return section(
      "Lint",
      findingCount === 0 && hint("No findings."),
      ...cards,
      rest > 0 && hint(`The command tamis lint lists ${counted(rest, "more finding")}.`),
    );
  }

  private lines(text: string): Line[] {
    const terms = text.toLowerCase().split(/\s+/);
    const lines = new Map<number, Line>();
    for (const [entry, name] of this.answers.names.entries()) {
      if (!terms.every((term) => name.toLowerCase().includes(term))) continue;
      const key = this.folded ? this.foldOf[entry] : entry;
      const line = lines.get(key);
      if (line && line.size++ <= mostNamed) line.others.push(entry);
      if (!line && lines.size < mostLines) lines.set(key, { entry, size: 1, others: [] });
    }
    return [...lines.values()];
  }

  private search(): void {
    this.show(this.lines(this.searches[0].value), this.lines(this.searches[1].value));
  }

  private focusOn(entries: number[]): void {
    for (const input of this.searches) input.value = "";
    const rows = entries.map((entry) => ({ entry, size: 1, others: [] }));
    this.show(rows, this.lines(""));
    const showAll = h("button", { class: "link", onclick: () => this.search() }, "Show all");
    this.status.append(" ", showAll);
    this.grid.element.focus();
  }

  private show(rows: Line[], columns: Line[]): void {
    const empty = rows.length === 0 || columns.length === 0;
    this.grid.show(empty ? [] : rows, empty ? [] : columns);
    this.nothing.hidden = !empty;
    fill(
      this.nothing,
      this.answers.names.length > 0
        ? emptyState("No name matches", "Search for any part of a name. Several words must all occur in it.")
        : emptyState("No colliders", "This input has nothing that could collide."),
    );
    fill(this.status, `${counted(rows.length, "row")}, ${counted(columns.length, "column")}`);
    fill(this.explanation, hint("A cell is what its row does on meeting its column. Choose one to read why."));
  }

  private explain(row: Line, column: Line): void {
    const { names } = this.answers;
    const alike = ({ size, others }: Line): HTMLElement =>
      h(
        "details",
        { class: "hint" },
        h("summary", {}, `and ${counted(size - 1, "other")} alike`),
        ...others.map((entry) => h("div", {}, names[entry])),
        size - 1 > others.length && "…",
      );
    const side = (label: string, line: Line): HTMLElement =>
      h("div", {}, hint(label), nameTag(names[line.entry]), line.size > 1 && alike(line));
    fill(
      this.explanation,
      side("Row", row),
      side("Column", column),
      ...verdicts(this.answers, row.entry, column.entry),
    );
  }
}
