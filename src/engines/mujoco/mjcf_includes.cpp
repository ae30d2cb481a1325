#include <fmt/core.h>

#include <set>

#include "engines/mujoco/mjcf_model.hpp"
#include "files/files.hpp"

namespace tamis::io::mjcf {
namespace {

class Splicer {
 public:
  Splicer(const std::string& main_folder, Expansion& expansion) : main_folder_(main_folder), expansion_(expansion) {}

  bool is_new(const std::string& path) {
    std::error_code ignored;
    return seen_.insert(std::filesystem::weakly_canonical(to_path(path), ignored)).second;
  }

  void splice(XmlElement& parent, std::uint64_t depth) {
    expansion_.check_depth(depth, parent);
    std::vector<XmlElement> children;
    for (XmlElement& child : parent.children) {
      if (child.tag != "include") {
        splice(child, depth + 1);
        children.push_back(std::move(child));
        continue;
      }
      const std::string path = locate(child, main_folder_);
      if (!is_new(path))
        fail_at(child.place(), fmt::format("{} is included twice or in a loop, which MuJoCo refuses", path));
      XmlElement root = parse_xml(Source::from_file(path, expansion_.limits()), expansion_.limits());
      splice(root, depth + 1);
      for (XmlElement& included : root.children) children.push_back(std::move(included));
    }
    parent.children = std::move(children);
  }

 private:
  const std::string& main_folder_;
  Expansion& expansion_;
  std::set<std::filesystem::path> seen_;
};

}  // namespace

std::string locate(const XmlElement& element, const std::string& main_folder) {
  for (const std::string& folder : {main_folder, to_utf8(to_path(*element.file).parent_path())}) {
    std::string path = Source::from_text({}, {}, folder).resolve(element["file"]);
    std::error_code ignored;
    if (std::filesystem::is_regular_file(to_path(path), ignored)) return path;
  }
  fail_at(element.place(), fmt::format("the file '{}' of <{}> is not found", element["file"], element.tag));
}

void splice_includes(XmlElement& root, const std::string& main_folder, Expansion& expansion) {
  Splicer splicer(main_folder, expansion);
  splicer.is_new(*root.file);
  splicer.splice(root, 1);
}

}  // namespace tamis::io::mjcf
