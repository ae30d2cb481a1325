import { Group } from "three";
import type { ArenaData } from "../data";
import type { ViewName } from "../stage/cameras";
import { replace } from "../stage/layer";
import { type Label, Stage } from "../stage/stage";
import { type Child, fill, h } from "../ui/dom";
import { measure, whole } from "../ui/format";
import { Keys, type Tab } from "../ui/keys";
import { Transport } from "../ui/transport";
import { hint, section, toggle } from "../ui/widgets";
import { Agents } from "./agents";
import { EventList, eventTicks } from "./events";
import { Layout } from "./layout";
import { agentFacts, agentRows, colliderLegend, doorRows, heatLegend, mostListed, pieceFacts } from "./panel";
import { Run } from "./run";

/** Each switch's label and key. */
const switches = {
  colliders: ["Colliders", "C"],
  seeThrough: ["See through", "X"],
  trails: ["Trails", "T"],
  rays: ["Sensor rays", "R"],
  occupancy: ["Occupancy", "O"],
  labels: ["Labels", "L"],
};
type Switch = keyof typeof switches;

/** An arena, and the playback of its run. */
export class ArenaTab implements Tab {
  readonly element: HTMLElement;
  readonly keys = new Keys();
  private readonly run: Run;
  private readonly stage: Stage;
  private readonly transport: Transport;
  private readonly events: EventList;
  private readonly agents: Agents;
  private readonly standing = new Group();
  private readonly on = new Set<Switch>(["trails", "rays", "labels"]);
  private readonly panel = {
    legends: h("div"),
    picked: h("section", { class: "card", "aria-label": "Picked" }),
    doors: h("div"),
    agents: h("div"),
  };
  private readonly doorSection = section("Doors", this.panel.doors);
  private readonly cameraNote = h("div", { class: "pin corner", hidden: true });
  private layout?: Layout;
  private view: ViewName = "Orbit";
  /** A piece, or below zero an agent. */
  private picked: number | undefined;

  constructor(private readonly data: ArenaData) {
    this.run = new Run(data);
    this.agents = new Agents(this.run);
    const playback = { frames: data.steps.length, framesPerSecond: 1 / (data.dt * data.stride) };
    this.transport = new Transport(
      { ...playback, backdrop: eventTicks(data), show: (frame) => this.show(frame) },
      this.keys,
    );
    this.events = new EventList(this.run, (frame) => this.transport.jump(frame));
    this.keys.add(["[", "]"], "Previous or next event", (key) => this.events.skip(key === "]", this.transport.frame));
    this.stage = new Stage(
      {
        bounds: data.layouts[0].bounds,
        views: this.run.hasCamera ? ["Orbit", "Top", "Follow"] : ["Orbit", "Top"],
        description: "The arena with its doors and agents",
        up: "y",
        shadows: true,
        pickable: [this.agents.bodies, this.standing],
        picked: (owner) => {
          this.picked = owner;
          this.transport.show();
        },
        viewChanged: (view) => {
          this.view = view;
          this.transport.show();
        },
      },
      this.keys,
    );
    this.stage.scene.add(this.standing, this.agents.bodies, this.agents.trails, this.agents.rays);
    this.stage.element.append(this.cameraNote, this.panel.picked);

    const { legends, agents } = this.panel;
    const side = h(
      "aside",
      {},
      section("Show", this.switchBoard(), legends, hint("Click a piece to read what it is.")),
      this.doorSection,
      data.agents.length > 0 && section("Agents", agents),
      this.events.element,
    );
    const main = h("div", { class: "main" }, this.stage.element, this.transport.element);
    this.element = h("div", { class: "tab" }, main, side);
    this.transport.show(0);
  }

  private switchBoard(): HTMLElement {
    const hasAgents = this.data.agents.length > 0;
    const offered = { trails: hasAgents, occupancy: hasAgents, rays: this.agents.rays.children.length > 0 };
    const names = (Object.keys(switches) as Switch[]).filter((name) => offered[name as keyof typeof offered] ?? true);
    const toggles = names.map((name) => {
      const [label, key] = switches[name];
      const element = toggle(label, this.on.has(name), () => {
        if (!this.on.delete(name)) this.on.add(name);
        if (name === "seeThrough") this.layout?.drawPieces(this.on.has(name));
        this.transport.show();
      });
      this.keys.add([key], label, () => element.click());
      return element;
    });
    return h("div", { class: "columns" }, ...toggles);
  }

  private enterLayout(index: number): Layout {
    if (this.layout?.data === this.data.layouts[index]) return this.layout;
    this.layout?.occupancy.release();
    const layout = new Layout(this.data.layouts[index], () => this.stage.redraw());
    layout.drawPieces(this.on.has("seeThrough"));
    replace(this.standing, layout.pieces, layout.doors, layout.occupancy, layout.regions, layout.colliders);
    this.stage.setBounds(layout.data.bounds);
    this.doorSection.hidden = layout.data.doors.length === 0;
    this.picked = undefined;
    this.layout = layout;
    return layout;
  }

  private show(frame: number): Child[] {
    const { layout: index, firstFrame } = this.run.layoutAt(frame);
    const layout = this.enterLayout(index);
    const states = this.run.doorStates(frame);
    const { on, agents } = this;

    layout.doors.show(states, this.data.doorStateNames.indexOf("open"));
    agents.show(frame, firstFrame);
    if (on.has("colliders")) layout.drawColliders(states);
    layout.colliders.visible = on.has("colliders");
    layout.occupancy.visible = on.has("occupancy");
    layout.regions.visible = on.has("labels");
    agents.trails.visible = on.has("trails");
    agents.rays.visible = on.has("rays");
    this.aimCamera(layout, frame);
    // Labels show through walls, which misleads from inside the arena.
    this.stage.setLabels(on.has("labels") && this.view !== "Follow" ? this.labels(layout, frame, states) : []);
    this.fillPanel(layout, frame, states);

    const step = this.data.steps[frame];
    return [h("b", {}, `step ${whole(step)}`), ` time ${Number((step * this.data.dt).toPrecision(9))}`];
  }

  private aimCamera(layout: Layout, frame: number): void {
    const camera = this.run.camera(frame);
    if (!camera) return;
    const { follow } = this.stage.cameras;
    follow.position.copy(camera.position);
    follow.lookAt(camera.target);
    this.cameraNote.hidden = this.view !== "Follow" || camera.blockedBy === undefined;
    const reach = measure(camera.position.distanceTo(camera.target));
    fill(this.cameraNote, `Camera held at ${reach} by ${layout.data.ids[camera.blockedBy ?? 0]}`);
  }

  private labels(layout: Layout, frame: number, states: number[]): Label[] {
    const agents = this.data.agents.slice(0, 8).map(({ id, height }, agent) => {
      const { feet } = this.run.agent(frame, agent);
      return { element: h("span", { class: "pin" }, id), at: feet.setY(feet.y + height), above: true };
    });
    const doors = layout.data.doors.slice(0, mostListed).map(({ piece }, door) => {
      const state = h("small", {}, ` ${this.data.doorStateNames[states[door]]}`);
      return {
        element: h("span", { class: "pin" }, layout.data.ids[piece], state),
        at: layout.doors.top(door),
        above: true,
      };
    });
    return [...doors, ...agents, ...layout.regions.labels.slice(0, mostListed)];
  }

  private fillPanel(layout: Layout, frame: number, states: number[]): void {
    const { panel, picked, on, data } = this;
    fill(panel.legends, on.has("colliders") && colliderLegend(), on.has("occupancy") && heatLegend(layout, data.dt));
    fill(panel.doors, ...doorRows(layout, states, data.doorStateNames));
    fill(panel.agents, ...agentRows(this.run, frame));
    panel.picked.hidden = picked === undefined;
    if (picked === undefined) fill(panel.picked);
    else if (picked < 0) fill(panel.picked, agentFacts(this.run, frame, -1 - picked));
    else fill(panel.picked, pieceFacts(layout, picked, states, data.doorStateNames));
    this.events.show(data.steps[frame]);
  }
}
