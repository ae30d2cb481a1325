import { type Child, fill, h } from "./dom";

export function section(title: string, ...children: Child[]): HTMLElement {
  return h("section", { "aria-label": title }, h("h2", {}, title), ...children);
}

export function hint(...children: Child[]): HTMLElement {
  return h("p", { class: "hint" }, ...children);
}

export function emptyState(title: string, text: string): HTMLElement {
  return h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, text));
}

export function swatch(color: string, style = ""): HTMLElement {
  const element = h("i", { class: `swatch ${style}` });
  element.style.setProperty("--color", color);
  return element;
}

/** Names and values, side by side. Rows without a value are left out. */
export function facts(rows: [string, Child][]): HTMLElement {
  const cells = rows.filter(([, value]) => value).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
  return h("dl", { class: "facts" }, ...cells);
}

export function toggle(label: string, on: boolean, change: (on: boolean) => void): HTMLLabelElement {
  const input = h("input", { type: "checkbox", role: "switch", checked: on, onchange: () => change(input.checked) });
  return h("label", { class: "toggle" }, input, h("span", {}, label));
}

/** Buttons of which one is pressed. The first is, to begin with. */
export function segments<Name extends string>(label: string, names: Name[], choose: (name: Name) => void): HTMLElement {
  const buttons = names.map((name, index) => {
    const press = (): void => {
      for (const [other, button] of buttons.entries()) button.setAttribute("aria-pressed", String(other === index));
      choose(name);
    };
    return h("button", { "aria-pressed": String(index === 0), onclick: press }, name);
  });
  return h("div", { class: "segments", role: "group", "aria-label": label }, ...buttons);
}

/** A scrolling list of any length, of which only the rows in sight exist. */
export class LongList {
  private static readonly rowHeight = 30;
  private static readonly rowsInSight = 9;
  private readonly rows = h("div");
  private count = 0;
  private shown = new Map<number, HTMLElement>();
  readonly element = h("div", { class: "long-list", onscroll: () => this.draw() }, this.rows);

  constructor(private readonly makeRow: (index: number) => HTMLElement) {
    this.element.style.maxHeight = `${LongList.rowHeight * LongList.rowsInSight}px`;
  }

  reset(count: number): void {
    this.count = count;
    this.rows.style.height = `${count * LongList.rowHeight}px`;
    this.shown.clear();
    fill(this.rows);
    this.draw();
  }

  /** Scrolls so that the row is in sight. */
  reveal(index: number): void {
    const offset = index - this.element.scrollTop / LongList.rowHeight;
    if (offset < 0 || offset > LongList.rowsInSight - 1) this.element.scrollTop = (index - 2) * LongList.rowHeight;
    this.draw();
  }

  forEachRow(visit: (row: HTMLElement, index: number) => void): void {
    this.shown.forEach(visit);
  }

  // Rows that stay in sight are kept, so that the keyboard's focus survives scrolling.
  private draw(): void {
    const first = Math.max(0, Math.floor(this.element.scrollTop / LongList.rowHeight) - 2);
    const end = Math.min(this.count, first + LongList.rowsInSight + 5);
    for (const [index, row] of this.shown) if (index < first || index >= end) row.remove();
    const shown = new Map<number, HTMLElement>();
    for (let index = end - 1; index >= first; index--) {
      const row = this.shown.get(index) ?? this.rows.insertBefore(this.makeRow(index), shown.get(index + 1) ?? null);
      row.style.top = `${index * LongList.rowHeight}px`;
      shown.set(index, row);
    }
    this.shown = shown;
  }
}
