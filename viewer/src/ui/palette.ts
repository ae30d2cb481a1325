// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
export const colors = {
  blue: "#0072b2",
  orange: "#e69f00",
  green: "#009e73",
  pink: "#cc79a7",
  sky: "#56b4e9",
  vermilion: "#d55e00",
  yellow: "#f0e442",
  grey: "#8b939e",
};

const cycle = [colors.sky, colors.orange, colors.green, colors.pink, colors.blue, colors.yellow, colors.vermilion];

/** Colours repeat after seven; the legend's switches tell such classes apart. */
export function nthColor(index: number): string {
  return cycle[index % cycle.length];
}

/** Text's colour in the reader's theme, for marks that must show against the background. */
export function ink(): string {
  return matchMedia("(prefers-color-scheme: dark)").matches ? "#f2f4f7" : "#171b21";
}
