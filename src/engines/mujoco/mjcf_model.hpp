#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engines/scanning.hpp"
#include "engines/xml.hpp"

namespace tamis::io::mjcf {

/// A geom's contype or conaffinity, and the element that set it.
struct Bits {
  std::uint32_t value = 1;
  audit::Place place{};  ///< empty for MuJoCo's default
  std::string default_class{};
};

struct Body {
  std::string name;
  std::uint32_t parent = 0;
  bool jointed = false, mocap = false;
  bool referenced = false;  ///< named by another element, which saves it from `fusestatic`
};

struct Geom {
  std::string name;  ///< may be empty
  std::uint32_t body = 0;
  Bits contype, conaffinity;
  audit::Place place;
  bool referenced = false;  ///< named by another element, which saves it from `discardvisual`
};

/// Two geoms of a <pair>, or two bodies of an <exclude>.
struct Listed {
  std::uint32_t a = 0, b = 0;
  audit::Place place;
};

/// The switches of <option> and <compiler>.
struct Options {
  bool filter_parent = true, fuse_static = false, discard_visual = false;
  bool use_pairs = true, use_bits = true;                       ///< the `collision` option of MuJoCo 2
  bool merges_attached = false;                                 ///< whether an attached model's flags count
  std::optional<audit::Place> contact_off{}, constraint_off{};  ///< the <flag> that disables each

  const std::optional<audit::Place>& no_contacts() const { return contact_off ? contact_off : constraint_off; }
};

/// A model with its includes, default classes, <replicate> and <attach> resolved. Body 0 is the world.
struct Model {
  std::vector<Body> bodies;
  std::vector<Geom> geoms;
  std::vector<Listed> pairs, excludes;
  Options options;
  std::vector<std::pair<audit::Place, std::string>> unknown_names;
  std::vector<std::string> notes;
};

/// Counts what includes and generators make against the limit.
class Expansion {
 public:
  explicit Expansion(const Limits& limits) : limits_(limits) {}

  const Limits& limits() const { return limits_; }
  void add(std::uint64_t count, const XmlElement& at) {
    refuse_at(at.place(), limits_.check(&Limits::expansion, count_ += count));
  }
  void check_depth(std::uint64_t depth, const XmlElement& at) const {
    refuse_at(at.place(), limits_.check(&Limits::nesting, depth));
  }

 private:
  const Limits& limits_;
  std::uint64_t count_ = 0;
};

/// Where a file that `element` names lies: beside the model's main file if it is there, else beside the element's.
std::string locate(const XmlElement& element, const std::string& main_folder);
/// Replaces each <include> with the children of the root of its file.
void splice_includes(XmlElement& root, const std::string& main_folder, Expansion& expansion);

Model read_model(XmlElement root, const Source& source, const Limits& limits);

}  // namespace tamis::io::mjcf
