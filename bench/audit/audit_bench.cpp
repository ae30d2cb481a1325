#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "support/harness.hpp"
#include "tamis/audit/convert.hpp"
#include "tamis/audit/lint.hpp"
#include "tamis/io/project.hpp"

namespace tamis::bench {
namespace {

namespace fs = std::filesystem;

constexpr int actor_count = 4500, level_count = 500, shapeless_every = 100;
constexpr std::uint32_t class_count = 2000;

std::string actor_scene(int actor) {
  std::string text = fmt::format(R"([gd_scene load_steps=4 format=3]
[ext_resource type="PackedScene" path="res://hurtbox.tscn" id="1"]
[ext_resource type="Script" path="res://actor.gd" id="2"]
[sub_resource type="CircleShape2D" id="c"]
radius = 8.0
[node name="Actor" type="CharacterBody2D"]
collision_layer = {}
collision_mask = {}
script = ExtResource("2")
[node name="Hurtbox" parent="." instance=ExtResource("1")]
[node name="Shape" type="CollisionShape2D" parent="."]
{}
[connection signal="body_entered" from="Hurtbox" to="." method="hurt"]
)",
                                 1 << actor % 12, 1 + actor * 37 % 4095,
                                 actor % shapeless_every == 0 ? "" : "shape = SubResource(\"c\")");
  for (int i = 0; i < 12; ++i) {
    text += fmt::format("[node name=\"Part{0}\" type=\"Sprite2D\" parent=\".\"]\nposition = Vector2({0}, 4)\n", i);
  }
  return text;
}

std::string level_scene(int level) {
  std::string references, nodes = "[node name=\"Level\" type=\"Node2D\"]\n";
  for (int i = 0; i < 18; ++i) {
    references += fmt::format("[ext_resource type=\"PackedScene\" path=\"res://{}.tscn\" id=\"{}\"]\n",
                              (level * 9 + i) % actor_count, i);
    nodes += fmt::format("[node name=\"Actor{0}\" parent=\".\" instance=ExtResource(\"{0}\")]\n", i);
  }
  return "[gd_scene format=3]\n" + references + nodes;
}

class LintProject final : public Subject {
 public:
  LintProject() {
    for (int number = 0; folder_.empty() || !fs::create_directory(folder_); ++number) {
      folder_ = fs::temp_directory_path() / fmt::format("tamis-lint-{}", number);
    }
    write("project.godot", "config_version=5\n");
    write("actor.gd", "extends CharacterBody2D\n");
    write("hurtbox.tscn",
          "[gd_scene format=3]\n[node name=\"Hurtbox\" type=\"Area2D\"]\n"
          "[node name=\"Shape\" type=\"CollisionShape2D\" parent=\".\"]\nshape = SubResource(\"c\")\n");
    for (int i = 0; i < actor_count; ++i) write(fmt::format("{}.tscn", i), actor_scene(i));
    for (int i = 0; i < level_count; ++i) write(fmt::format("level{}.tscn", i), level_scene(i));
  }
  ~LintProject() override {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  void step() override { findings_ = audit::lint(io::read_project(folder_.string())); }

  Problem verify() override {
    const auto warnings = std::ranges::count(findings_, audit::Severity::warning, &audit::Finding::severity);
    const auto shapeless = std::ranges::count(findings_, "no-shape", &audit::Finding::code);
    if (warnings == shapeless && shapeless == actor_count / shapeless_every) return {};
    return fmt::format("{} warnings, and {} bodies without a shape", warnings, shapeless);
  }

 private:
  void write(const std::string& name, const std::string& text) const { std::ofstream(folder_ / name) << text; }

  fs::path folder_;
  std::vector<audit::Finding> findings_;
};

audit::Setup teams() {
  audit::Setup setup{Scheme(Dialect::box2d)};
  for (std::uint32_t i = 0; i < class_count; ++i) {
    setup.add({std::to_string(i)}, {Filter::from_bits(Dialect::box2d, 1, 1, -1 - std::int64_t{i})});
  }
  return setup;
}

audit::Setup table_of_hidden_bits() {
  Random random(1);
  std::vector<std::uint64_t> layers, masks;
  std::vector<LayerRule> rules{{"*", "*", Response::ignore}};
  for (std::uint32_t a = 0; a < class_count; ++a) {
    layers.push_back(std::uint64_t{1} << random.below(16));
    masks.push_back(0);
    for (int i = 0; i < 3; ++i) masks[a] |= std::uint64_t{1} << random.below(16);
    for (std::uint32_t b = 0; b <= a; ++b) {
      if (!passes(MaskRule::either, layers[a], masks[a], layers[b], masks[b])) continue;
      rules.push_back({std::to_string(a), std::to_string(b), Response::block});
    }
  }
  audit::Setup setup(Scheme(Dialect::named, {}, std::move(rules)));
  for (std::uint32_t i = 0; i < class_count; ++i)
    setup.add({std::to_string(i)}, {Filter::from_names({std::to_string(i)})});
  return setup;
}

class Convert final : public Subject {
 public:
  Convert(audit::Setup setup, Dialect to, int most_bits) : setup_(std::move(setup)), to_(to), most_bits_(most_bits) {}

  void step() override { conversion_ = audit::convert(setup_, {to_}); }

  Problem verify() override {
    if (!conversion_.setup) return "no exact form was found";
    for (std::uint32_t a = 0; a < setup_.size(); ++a) {
      if (conversion_.setup->row(a) != setup_.row(a)) return fmt::format("row {} differs", a);
    }
    return conversion_.bits <= most_bits_ ? Problem() : fmt::format("{} bits", conversion_.bits);
  }

  Counters counters() override { return {{"bits", conversion_.bits}}; }

 private:
  audit::Setup setup_;
  Dialect to_;
  int most_bits_;
  audit::Conversion conversion_;
};

}  // namespace

void add_workloads() {
  const Plan once{.warm_up = 0};
  add("lint-5000-scenes", "tamis", once, [] { return std::make_unique<LintProject>(); });
  add("convert-2000-teams", "tamis", once, [] { return std::make_unique<Convert>(teams(), Dialect::rapier, 14); });
  add("convert-2000-table", "tamis", once,
      [] { return std::make_unique<Convert>(table_of_hidden_bits(), Dialect::mujoco, 32); });
}

}  // namespace tamis::bench
