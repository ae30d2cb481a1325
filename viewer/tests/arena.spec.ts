import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, save, tamis, test } from "./support";

const magenta = "#ff00ff";
const divided = {
  size: [100, 60],
  wall_height: 8,
  use_outer_walls: true,
  materials: { paint: { color: magenta } },
  walls: [{ id: "divider", rect: [48, 0, 4, 60] }],
  doors: [{ id: "gate", wall: "divider", position: [50, 30], width: 20, transition_steps: 4, material_id: "paint" }],
  regions: [{ id: "west", rect: [0, 0, 48, 60] }],
};
const forager = {
  id: "rat",
  position: [20, 30],
  radius: 3,
  moves: { type: "forage", speed: 20 },
  sensors: { rays: 7 },
};

test.use({ contextOptions: { reducedMotion: "reduce" } });

test("scrubbing past a door's events changes the door, and back", async ({ viewer, page }) => {
  const actions = { 10: "open", 20: "close", 30: "lock" };
  const timeline = Object.entries(actions).map(([step, action]) => ({ step: Number(step), door: "gate", action }));
  await viewer.open({ arena: divided, timeline, steps: 40 });
  await page.keyboard.press("2");
  await page.keyboard.press("l");
  const shut = await viewer.find(magenta);
  expect(shut.height / shut.width).toBeGreaterThan(3);

  const pictures = new Set<string>();
  for (const [frame, state] of [
    [11, "transitioning"],
    [39, "locked"],
    [18, "open"],
    [0, "closed"],
  ] as const) {
    await viewer.scrubTo(frame);
    await expect(viewer.section("Doors")).toContainText(`gate${state}`);
    pictures.add((await viewer.picture()).toString("base64"));
    await viewer.click(shut);
    await expect(viewer.section("Picked")).toContainText(state === "open" ? "Piecefloor" : "Piecegate");
  }
  expect(pictures.size).toBe(4);
  expect(await viewer.find(magenta)).toEqual(shut);

  await viewer.section("Events").getByRole("button", { name: "gate is open" }).click();
  await expect(viewer.section("Doors")).toContainText("gateopen");
  await page.keyboard.press("]");
  await expect(page.locator("output")).toContainText("step 20");
});

test("the run's own page plays the trajectory and camera that it wrote", async ({ viewer, page }, info) => {
  const agents = [{ id: "rat", position: [20, 10], radius: 3, moves: { type: "velocity", velocity: [0, 10] } }];
  const file = save({ arena: divided, agents, camera: { follow: "rat", offset: [0, 2, 25], radius: 1 }, steps: 40 });
  const folder = info.outputPath("run");
  tamis("run", file, "--out", folder);
  const lastRow = (name: string) =>
    readFileSync(join(folder, name), "utf8").trim().split(/\r?\n/).at(-1)?.split(",") ?? [];
  await viewer.visit(join(folder, "view.html"));

  await page.getByLabel("Speed").selectOption("16");
  await page.getByRole("button", { name: "Play" }).click();
  await expect(page.locator("output")).toContainText("step 40");
  const [, , , x, , z] = lastRow("trajectory.csv").map((cell) => Number(Number(cell).toPrecision(4)));
  await expect(viewer.section("Agents")).toContainText(`(${x}, ${z})`);

  await page.getByRole("button", { name: "Follow" }).click();
  await expect(page.getByText("Camera held")).toContainText(`by ${lastRow("camera.csv")[4]}`);
  const near = await viewer.find("#b5307d");
  await viewer.scrubTo(0);
  await expect(page.getByText("Camera held")).toBeHidden();
  expect((await viewer.find("#b5307d")).count).toBeLessThan(near.count / 2);
});

test("each switch changes the picture, and the overlay marks scenery", async ({ viewer, page }) => {
  const structures = [{ id: "up", type: "ramp", rect: [65, 20, 20, 20], height: 5, material_id: "paint" }];
  await viewer.open({ arena: { ...divided, doors: [], structures }, agents: [forager], steps: 300 });
  await page.keyboard.press("End");
  const ramp = await viewer.find(magenta);
  const pictures = new Set([(await viewer.picture()).toString("base64")]);
  for (const name of ["Colliders", "See through", "Trails", "Sensor rays", "Occupancy", "Labels"]) {
    await page.getByRole("switch", { name }).click();
    pictures.add((await viewer.picture()).toString("base64"));
  }
  expect(pictures.size).toBe(7);
  await expect(page.getByText("scenery, not solid")).toBeVisible();
  await viewer.click(ramp);
  await expect(viewer.section("Picked")).toContainText("Solidno");
});

test("the occupancy map lies where the agent stayed", async ({ viewer, page }) => {
  await viewer.open({
    arena: { size: [40, 40] },
    agents: [{ id: "rat", position: [30.5, 10.5], radius: 0.1 }],
    steps: 99,
  });
  for (const key of ["2", "l"]) await page.keyboard.press(key);
  const floor = await viewer.find();
  await page.keyboard.press("o");
  const spot = await viewer.find("#243b8f");
  expect(((spot.x - floor.left) / floor.width) * 40).toBeCloseTo(30.5, 0);
  expect(((spot.y - floor.top) / floor.height) * 40).toBeCloseTo(10.5, 0);
  await expect(page.locator(".key")).toHaveText("time 010");
});

test("a snapshot replaces what is drawn", async ({ viewer }) => {
  await viewer.open({ arena: divided, timeline: [{ step: 5, arena: { size: [60, 60] } }], steps: 10 });
  await viewer.scrubTo(5);
  expect((await viewer.find(magenta)).count).toBe(0);
  await expect(viewer.section("Doors")).toBeHidden();
  await viewer.scrubTo(4);
  expect((await viewer.find(magenta)).count).toBeGreaterThan(100);
});

test("a million steps are thinned to under 20 MB, and the page says so", async ({ viewer, page }) => {
  const timeline = [{ step: 999_990, door: "gate", action: "open" }];
  const { bytes } = await viewer.open({
    arena: divided,
    agents: [forager],
    camera: { follow: "rat" },
    timeline,
    steps: 1_000_003,
  });
  expect(bytes).toBeLessThan(20e6);
  await expect(page.getByRole("list", { name: "Notes" })).toContainText(/Thinned.*one step in \d+, of 1,000,003/);
  await page.keyboard.press("End");
  await expect(page.locator("output")).toContainText("step 1,000,003");
  await expect(viewer.section("Doors")).toContainText("gateopen");
});
