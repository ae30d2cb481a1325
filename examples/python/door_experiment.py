"""Where does a forager spend its time when the door between two rooms is shut, and when it is open?"""

import matplotlib.pyplot as plt

import tamis

ROOMS = {
    "arena": {
        "size": [100, 50],
        "use_outer_walls": True,
        "walls": [{"id": "divider", "rect": [49, 0, 2, 50]}],
        "doors": [{"id": "gate", "wall": "divider", "position": [50, 25], "width": 16}],
        "regions": [{"id": "east", "rect": [51, 0, 49, 50]}],
    },
    "agents": [{"id": "rat", "position": [20, 25], "radius": 3, "moves": {"type": "forage", "speed": 20}}],
    "steps": 20_000,
}
DOOR = "/arena/doors/gate/state"

table = tamis.trials.run(ROOMS, seeds=8, variations=[{DOOR: "closed"}, {DOOR: "open"}])

figure, plots = plt.subplots(2, figsize=(6, 6), layout="constrained")
for plot, state in zip(plots, ("closed", "open"), strict=True):
    trials = table[table[DOOR] == state]
    share = (trials["time:east"] / trials.time).mean()
    print(f"door {state}: {share:.0%} of the time in the east room")

    arena = tamis.Arena(ROOMS)
    if state == "open":
        arena.act("gate", "open")
    x, _, y = arena.run()[:, 0].T
    plot.hist2d(x, y, bins=(50, 25), range=((0, 100), (0, 50)))
    plot.set(title=f"Occupancy with the door {state}", aspect="equal", ylim=(50, 0))
figure.savefig("occupancy.png")
