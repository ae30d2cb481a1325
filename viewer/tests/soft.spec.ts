import { ask, expect, orange, sky, test } from "./support";

test("a relaxation plays, and picking explains", async ({ viewer, page }) => {
  const ball = { radius: 1, stiffness: 10 };
  const { file } = await viewer.open({
    balls: [
      { id: "left", position: [0, 0, 0], ...ball },
      { id: "right", position: [0.5, 0, 0], ...ball },
    ],
    filaments: [
      {
        id: "actin",
        points: [
          [0, 3, 0],
          [1, 3, 0],
        ],
        radius: 0.4,
        stiffness: 1,
        filter: { layers: 2, mask: 1 },
      },
    ],
  });
  await page.keyboard.press("2");
  const before = await viewer.find(sky);
  expect(before.width / before.height).toBeCloseTo(2.5 / 2, 1);
  await expect(page.locator("output")).toContainText("energy 5.625");

  await page.keyboard.press("End");
  const after = await viewer.find(sky);
  expect(after.width / after.height).toBeGreaterThan(1.95);
  await expect(viewer.section("Contents")).toContainText("At rest");

  const actin = await viewer.find(orange);
  await viewer.click({ x: after.left + after.height / 2, y: after.y });
  await viewer.click(actin);
  await expect(page.locator(".reason")).toHaveText(ask("explain", file, "left", "actin").reason);
});

test("membranes and boundaries are drawn, and can be switched off", async ({ viewer, page }) => {
  const vertices = [
    [0, 0, 0],
    [4, 0, 0],
    [0, 0, 4],
  ];
  await viewer.open({
    membranes: [{ id: "skin", vertices, triangles: [[0, 1, 2]], radius: 0.1, stiffness: 1 }],
    boundaries: [{ id: "cell", type: "box", min: [-1, -1, -1], max: [5, 1, 5], stiffness: 1, filter: { layers: 2 } }],
  });
  expect((await viewer.find(orange)).count).toBeGreaterThan(500);
  await page.getByRole("switch", { name: "Boundaries" }).click();
  expect((await viewer.find(orange)).count).toBe(0);
  await viewer.click(await viewer.find(sky));
  await expect(page.getByLabel("First object")).toHaveValue("skin");
});
