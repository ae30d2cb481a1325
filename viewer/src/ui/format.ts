const grouped = new Intl.NumberFormat("en-US");

export function whole(value: number): string {
  return grouped.format(value);
}

/** "1 contact", "2 contacts". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

/** Four significant digits, which single precision always holds. */
export function measure(value: number): string {
  const size = Math.abs(value);
  const tiny = size > 0 && size < 1e-4;
  const text = tiny || size >= 1e9 ? value.toExponential(2) : String(Number(value.toPrecision(4)));
  return text.replace(/^-/, "−");
}

export function vector(values: number[]): string {
  return `(${values.map(measure).join(", ")})`;
}
