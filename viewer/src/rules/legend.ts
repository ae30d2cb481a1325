import { h } from "../ui/dom";
import { counted, whole } from "../ui/format";
import { colors, nthColor } from "../ui/palette";
import { hint, section, swatch } from "../ui/widgets";
import type { Answers } from "./answers";

const mostListed = 60;

export function classColor(answers: Answers, classIndex: number): string {
  return answers.rules.classes[classIndex].enabled ? nthColor(classIndex) : colors.grey;
}

/** The classes with their colours. Unticking one adds it to `hidden`. */
export function classLegend(answers: Answers, hidden: Set<number>, changed: () => void): HTMLElement {
  const { classes } = answers.rules;
  const rows = classes.slice(0, mostListed).map(({ label, detail, size, sensor, enabled }, index) => {
    const flip = (): void => {
      if (!hidden.delete(index)) hidden.add(index);
      changed();
    };
    return h(
      "label",
      { class: "legend-row" },
      h("input", { type: "checkbox", checked: true, onchange: flip }),
      swatch(classColor(answers, index), sensor || !enabled ? "faint" : ""),
      h("span", {}, h("bdi", {}, label), detail && h("small", {}, detail)),
      h("span", { class: "count" }, whole(size)),
    );
  });
  const rest = classes.length - rows.length;
  return section("Classes", ...rows, rest > 0 && hint(`and ${counted(rest, "smaller class", "smaller classes")}`));
}
