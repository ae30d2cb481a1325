import copy
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest

import tamis
from tamis import Pose, Response, Shape

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture
def world():
    made = tamis.World("box2d")
    made.add(Shape.sphere(1), id="a", user_data=2**64 - 1)
    made.add(Shape.sphere(1), [1.5, 0, 0], id="b")
    made.update()
    return made


def every_shape(random):
    points = random.normal(0, 0.5, (20, 3))
    parts = [(Shape.box([0.2, 0.3, 0.4]), Pose([0.3, 0, 0], random.normal(size=4))), (Shape.sphere(0.3), None)]
    return [
        Shape.sphere(0.5),
        Shape.capsule([0, 0, 0], [1, 0, 0], 0.3),
        Shape.box([0.5, 0.2, 0.7]),
        Shape.hull(points, 0.1),
        Shape.cylinder([0, 0, 0], [0, 1, 0], 0.4),
        Shape.cone([0, 0, 0], [0, 1, 1], 0.4),
        Shape.mesh(points, random.integers(0, 20, (6, 3))),
        Shape.compound(parts),
        Shape.halfspace(random.normal(size=3)),
    ]


def test_contacts_are_columns(world):
    contacts = world.contacts()
    assert len(contacts) == 1
    assert contacts.distance.tolist() == [-0.5]
    assert contacts.normal.tolist() == [[1, 0, 0]]
    assert world.names(contacts.b) == ["b"]
    assert (contacts[0].response, contacts[0].user_data_a) == (Response.BLOCK, 2**64 - 1)


def test_a_result_outlives_later_updates_and_its_world():
    world = tamis.World()
    handles = world.add_many(Shape.sphere(1), [[0, 0, 0], [1, 0, 0]])
    distances = world.update().distance
    world.remove(handles)
    world.add_many(None, np.zeros((300, 3)), radii=2)
    world.update()
    del world
    assert distances.tolist() == [-1]


def test_a_new_filter_gives_its_event_and_its_reason(world):
    world.set_filter("b", tamis.Box2DFilter(mask_bits=0))
    assert len(world.update()) == 0
    assert world.ended().a.tolist() == [0]
    assert world.get("b").filter == tamis.Box2DFilter(mask_bits=0)
    assert str(world.explain("a", "b")).startswith("ignore (layers): b's maskBits")


def test_keep_can_only_reject(world):
    world.add(Shape.sphere(1), [0, 1.9, 0])
    assert world.update(keep=lambda contacts: contacts.distance > -0.2).b.tolist() == [2]
    assert (world.began().b.tolist(), world.ended().b.tolist()) == ([2], [1])


def test_bad_input_raises_and_changes_nothing(world):
    gone = world.add(Shape.sphere(1), [9, 9, 9])
    world.remove(gone)
    for call, words in [
        (lambda: world.move([0, 1], [[50, 0, 0], [0, np.nan, 0]]), "collider 1.*NaN"),
        (lambda: world.move([0, 1], np.zeros((2, 2))), r"\(n, 3\)"),
        (lambda: world.move([0, gone], np.full((2, 3), 50)), "stale"),
        (lambda: world.remove([0, -5]), "names nothing"),
        (lambda: world.remove("c"), "'c'"),
        (lambda: world.add(Shape.circle(1)), "2D circle"),
        (lambda: world.add(Shape.sphere(1), id="a"), "taken"),
        (lambda: world.add_many(None, np.zeros((2, 3)), radii=[1, -1]), "radius"),
        (lambda: world.set_filter(0, tamis.MedyanFilter()), "medyan"),
        (lambda: world.cast_ray([0, 0, np.inf], [1, 0, 0]), "origin"),
        (lambda: Shape.mesh(np.eye(3), [[0, 1, 3]]), "3"),
    ]:
        with pytest.raises(tamis.Error, match=words):
            call()
    assert (len(world), world.update().distance.tolist()) == (2, [-0.5])


@pytest.mark.parametrize("turns", [1, 20_000])
def test_a_long_batch_keeps_each_position_with_its_rotation(turns):
    random = np.random.default_rng(0)
    positions, rotations = random.normal(size=(20_000, 3)), random.normal(size=(turns, 4))
    rotations /= np.linalg.norm(rotations, axis=1, keepdims=True)
    world = tamis.World()
    world.add_many(Shape.sphere(1), positions, rotations=rotations)
    found_positions, found_rotations = world.poses()
    assert np.array_equal(found_positions, positions)
    assert np.allclose(found_rotations, rotations, rtol=0, atol=1e-14)


def test_queries(world):
    hits = world.cast_rays([[-5, 0, 0], [5, 0, 0], [0, 5, 0]], [[1, 0, 0], [-1, 0, 0], [0, 1, 0]])
    assert (hits.collider.tolist(), hits.t.tolist()) == ([0, 1, -1], [4, 2.5, np.inf])
    assert world.cast_ray([-5, 0, 0], [1, 0, 0], meets=tamis.QueryFilter(ignore=["a"])).t == 5.5
    assert world.cast_ray([-5, 0, 0], [1, 0, 0], meets=tamis.Box2DFilter(mask_bits=2)) is None
    assert world.cast_ray_all([-5, 0, 0], [1, 0, 0]).collider.tolist() == [0, 1]
    assert world.sweep(Shape.sphere(1), [0, 5, 0], [0, -1, 0]).t == pytest.approx(3)
    assert world.containing([0.75, 0, 0]).collider.tolist() == [0, 1]
    assert world.nearest([5, 0, 0]).distance == 2.5
    assert world.in_box([2, 0, 0], [3, 1, 1]).tolist() == [1]
    assert world.distance("b", "a").normal.tolist() == [-1, 0, 0]
    assert world.manifold("a", "b").distance.tolist() == [-0.5]
    assert world.time_of_impact("a", None, "b", [9, 0, 0]).depth == 0.5
    assert len(world.cast_rays(np.empty((0, 3)), [1, 0, 0])) == 0


def test_shapes_with_no_world():
    box = Shape.box([1, 1])
    assert tamis.distance(box, None, box, Pose([4, 0], 45)).distance == pytest.approx(3 - 2**0.5)
    assert tamis.contact(box, None, box, [2.5, 0]) is None
    assert tamis.manifold(box, None, box, [1.5, 0]).distance.tolist() == [-0.5, -0.5]
    assert tamis.point_distances(box, None, [[0, 0], [3, 0]]).distance.tolist() == [-1, 2]
    assert tamis.cast_rays(box, None, [-3, 0], [[1, 0], [0, 1]]).hit.tolist() == [True, False]
    assert tamis.sweep(box, [-5, 0], [2, 0], box, None).t == pytest.approx(1.5)
    assert tamis.time_of_impact(box, [-6, 0], [2, 0], box, None, None).t == pytest.approx(0.5)


def test_two_shapes_in_many_poses():
    rod, ball = tamis.Shape.capsule([0, 0], [2, 0], 0.5), tamis.Shape.circle(1)
    found = tamis.contacts(rod, tamis.Pose([0, 0], [0, 90, 180]), ball, [0, 3])
    assert found.distance.tolist() == [np.inf, -0.5, np.inf]
    assert found.normal[1].tolist() == [0, 1] and np.isnan(found.normal[0]).all()
    assert tamis.contacts(rod, None, ball, [[5, 0], [0, 2]], np.inf).distance.tolist() == [1.5, 0.5]
    with pytest.raises(tamis.Error, match="poses_a has 2 poses, but poses_b has 3"):
        tamis.contacts(rod, np.zeros((2, 2)), ball, np.zeros((3, 2)))


def test_bodies_and_movers_in_2d():
    world = tamis.World(dimensions=2)
    door = world.add_body(name="door")
    panel = world.add(Shape.box([5, 0.5]), [0, -3], body=door)
    world.move(door, [0, 0], 90)
    world.update()
    assert world.poses()[0].tolist() == [[3, 0]]
    moves = tamis.Mover(radius=1).move(world, [0, 0], [9, 1])
    assert moves.position[0] == pytest.approx([1.5, 1], abs=1e-3)
    assert moves.blocker.tolist() == [panel]
    assert tamis.place_camera(world, [0, 0], [9, 0], margin=0.5)[0] == pytest.approx([2, 0])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_goes_on_identically(duplicate):
    random = np.random.default_rng(4)
    world = tamis.World(tamis.Scheme(rules=[("ghost", "*", "overlap")]), margin=0.1)
    shapes = every_shape(random)
    filters = [tamis.NamedFilter("ghost") if i % 4 == 0 else None for i in range(54)]
    handles = world.add_many(shapes * 6, random.uniform(0, 4, (54, 3)), random.normal(size=(54, 4)), filter=filters)
    body = world.add_body([1, 1, 1], name="rig")
    world.add(shapes[0], body=body, id="hand", env=3)
    world.exclude(body, handles[0])
    world.include(handles[1], handles[2])
    world.update()
    world.remove(handles[5:9])

    twin = duplicate(world)
    assert twin.contacts() == world.contacts()
    for each in (world, twin):
        each.update()
        assert each.add(shapes[2]) == 2**32 + 5
        each.move(each.bodies["rig"], [2, 2, 2])
        each.edit("hand", sensor=True)
    assert len(world.update()) > 100
    assert twin.update() == world.contacts()
    assert (twin.began(), twin.ended()) == (world.began(), world.ended())


def test_a_loaded_scene_saves_and_loads_the_same(tmp_path):
    world = tamis.load(EXAMPLES / "trigger.json")
    world.save(tmp_path / "scène.json")
    again = tamis.load(tmp_path / "scène.json")
    assert len(world.contacts()) > 0
    assert (again.ids, again.contacts()) == (world.ids, world.contacts())


def test_two_threads_may_edit_one_world():
    world = tamis.World()

    def churn(seed):
        random = np.random.default_rng(seed)
        for _ in range(30):
            mine = world.add_many(None, random.uniform(0, 10, (500, 3)), radii=0.4)
            world.update()
            world.cast_rays(random.uniform(0, 10, (50, 3)), [1, 0, 0])
            world.remove(mine[1:])

    threads = [threading.Thread(target=churn, args=(seed,)) for seed in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(world) == 60
