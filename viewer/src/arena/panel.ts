// The arena's side panel: switches, legends and what is picked.

import { type Child, h } from "../ui/dom";
import { measure, vector, whole } from "../ui/format";
import { facts, hint, swatch } from "../ui/widgets";
import { agentColor } from "./agents";
import { heatRamp } from "./floor";
import { type Layout, overlayColors } from "./layout";
import type { Run } from "./run";

export const mostListed = 40;

function legendRow(color: string, name: string, value: Child = ""): HTMLElement {
  return h("div", { class: "legend-row" }, swatch(color), h("bdi", { class: "cut" }, name), value);
}

function andMore(count: number): Child {
  return count > mostListed && hint(`and ${whole(count - mostListed)} more`);
}

export function colliderLegend(): HTMLElement {
  const solid = h("span", {}, swatch(overlayColors.solid, "faint"), "solid");
  return h("div", { class: "key" }, solid, h("span", {}, swatch(overlayColors.scenery), "scenery, not solid"));
}

export function heatLegend(layout: Layout, dt: number): HTMLElement {
  const ramp = h("i", { class: "ramp" });
  ramp.style.background = `linear-gradient(90deg, ${heatRamp.join()})`;
  const title = "Time spent in each cell, over every step of this layout. The scale follows its square root.";
  return h("div", { class: "key", title }, "time 0", ramp, measure(layout.occupancy.most * dt));
}

export function doorRows(layout: Layout, states: number[], stateNames: string[]): Child[] {
  const { doors, ids, materials } = layout.data;
  const rows = doors.slice(0, mostListed).map((door, index) => {
    const state = h("span", { class: "count" }, stateNames[states[index]]);
    return legendRow(materials[door.materials[states[index]]].color, ids[door.piece], state);
  });
  return [...rows, andMore(doors.length)];
}

export function agentRows(run: Run, frame: number): Child[] {
  const { agents } = run.data;
  const rows = agents.slice(0, mostListed).map(({ id }, agent) => {
    const { x, z } = run.agent(frame, agent).feet;
    return legendRow(agentColor(agent), id, h("span", { class: "count" }, vector([x, z])));
  });
  return [...rows, andMore(agents.length)];
}

export function agentFacts(run: Run, frame: number, agent: number): HTMLElement {
  const { feet, heading } = run.agent(frame, agent);
  return facts([
    ["Agent", run.data.agents[agent].id],
    ["Feet", vector(feet.toArray())],
    ["Heading", `${measure(heading)}°`],
  ]);
}

export function pieceFacts(layout: Layout, piece: number, states: number[], stateNames: string[]): HTMLElement {
  const { id, kind, material, scenery } = layout.piece(piece);
  const door = layout.data.doors.findIndex((candidate) => candidate.piece === piece);
  const solid = door < 0 ? !scenery : layout.data.doors[door].solid[states[door]];
  return facts([
    ["Piece", id],
    ["Kind", kind],
    ["Material", door < 0 && material.id],
    ["State", door >= 0 && stateNames[states[door]]],
    ["Solid", solid ? "yes" : scenery ? "no: scenery stops only the camera" : "no"],
  ]);
}
