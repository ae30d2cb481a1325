import { type Child, fill, h, icon } from "../ui/dom";
import type { Keys } from "../ui/keys";
import { facts, hint, section } from "../ui/widgets";
import type { Answers } from "./answers";
import { verdicts } from "./verdict";

/** A collider's class and where it is written. */
export function entryFacts(answers: Answers, entry: number): HTMLElement {
  const { label, detail } = answers.rules.classes[answers.classOf[entry]];
  return facts([
    ["Layers", label],
    ["Filter", detail],
    ["Written", answers.rules.places[entry]],
  ]);
}

export interface InspectorOptions {
  /** "collider" or "object". */
  noun: string;
  /** Called with what is picked, whenever that changes. */
  changed(entries: number[]): void;
  /** What the view adds about a pair, such as its contact. */
  aboutPair?(a: number, b: number): Child;
}

/** Holds two picks, made by a click or by typing a name, and explains them. */
export class Inspector {
  readonly element: HTMLElement;
  private picks: (number | undefined)[] = [];
  private readonly inputs: HTMLInputElement[];
  private readonly result = h("div", { class: "result", "aria-live": "polite" });
  private readonly suggestions = h("datalist", { id: "names" });

  constructor(
    private readonly answers: Answers,
    keys: Keys,
    private readonly options: InspectorOptions,
  ) {
    this.inputs = ["First", "Second"].map((ordinal, slot) => {
      const label = `${ordinal} ${options.noun}`;
      const type = (): void => this.typed(slot);
      const suggest = (): void => this.suggest(slot);
      const attributes = {
        type: "search",
        list: "names",
        placeholder: ordinal,
        "aria-label": label,
        spellcheck: "false",
      };
      return h("input", { ...attributes, oninput: type, onfocus: suggest });
    });
    const clear = h("button", { class: "plain", "aria-label": "Clear", onclick: () => this.set([]) }, icon("close"));
    const slots = h("div", { class: "slots" }, ...this.inputs, clear, this.suggestions);
    this.element = section("Do they collide?", slots, this.result);
    keys.add(["/"], `Pick ${options.noun}s by name`, () => this.inputs[0].focus());
    keys.add(["Escape"], "Clear the picks", () => this.set([]));
    this.explain();
  }

  /** A click: it adds the second pick, or starts anew. A click on nothing clears both. */
  pick(entry: number | undefined): void {
    const [first, second] = this.picks;
    const completes = entry !== undefined && first !== undefined && second === undefined && entry !== first;
    this.set(completes ? [first, entry] : [entry]);
  }

  set(picks: (number | undefined)[]): void {
    this.picks = picks;
    for (const [slot, input] of this.inputs.entries()) input.value = this.answers.names[picks[slot] ?? -1] ?? "";
    this.options.changed(this.explain());
  }

  private typed(slot: number): void {
    const entry = this.answers.names.indexOf(this.inputs[slot].value);
    this.picks[slot] = entry < 0 ? undefined : entry;
    this.suggest(slot);
    this.options.changed(this.explain());
  }

  private suggest(slot: number): void {
    const typed = this.inputs[slot].value.toLowerCase();
    const matches = this.answers.names.filter((name) => name.toLowerCase().includes(typed));
    fill(this.suggestions, ...matches.slice(0, 30).map((name) => h("option", { value: name })));
  }

  private explain(): number[] {
    const picked = this.picks.filter((entry) => entry !== undefined);
    const [a, b] = picked;
    if (picked.length === 2) fill(this.result, ...verdicts(this.answers, a, b), this.options.aboutPair?.(a, b));
    else if (picked.length === 1) fill(this.result, entryFacts(this.answers, a), hint("Now pick another."));
    else
      fill(
        this.result,
        hint(`Click two ${this.options.noun}s, or type their names, to read why they do or do not collide.`),
      );
    return picked;
  }
}
