#include "engines/mujoco/mjcf_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engines/mujoco/mjcf_tree.hpp"

namespace tamis::io::mjcf {
namespace {

struct Defaults {
  Bits contype, conaffinity;

  void apply(const XmlElement& geom, std::string_view default_class) {
    for (auto [key, bits] : {std::pair{"contype", &contype}, std::pair{"conaffinity", &conaffinity}}) {
      if (const std::string* value = geom.find(key)) {
        *bits = {parse_bits32(*value, key, geom.place()), geom.place(), std::string(default_class)};
      }
    }
  }
};

/// A later section changes only the switches that it has.
void read_options(const XmlElement& section, Options& options) {
  const auto read = [](const XmlElement& element, std::string_view key, std::string_view on, bool& value) {
    if (element.find(key) != nullptr) value = element[key] == on;
  };
  if (section.tag == "compiler") {
    read(section, "fusestatic", "true", options.fuse_static);
    read(section, "discardvisual", "true", options.discard_visual);
    read(section, "conflict", "merge", options.merges_attached);
  }
  if (section.tag != "option") return;
  if (section.find("collision") != nullptr) {
    options.use_pairs = section["collision"] != "dynamic";
    options.use_bits = section["collision"] != "predefined";
  }
  for (const XmlElement& flag : section.children) {
    read(flag, "filterparent", "enable", options.filter_parent);
    for (auto [key, off] :
         {std::pair{"contact", &options.contact_off}, std::pair{"constraint", &options.constraint_off}}) {
      if (flag[key] == "disable") *off = flag.place();
      if (flag[key] == "enable") off->reset();
    }
  }
}

/// The kind of item that an attribute names, where that saves the item from `fusestatic` or `discardvisual`.
std::optional<Kind> kind_named_by(const XmlElement& element, std::string_view key) {
  std::string_view type = key.substr(0, key.find_first_of("12"));
  if (key == "objname" || key == "refname") type = element[key == "objname" ? "objtype" : "reftype"];
  if (type == "body" || type == "xbody" || type == "subtree") return Kind::body;
  if (type == "geom") return Kind::geom;
  return key == "site" && (element.tag == "force" || element.tag == "torque") ? std::optional(Kind::site)
                                                                              : std::nullopt;
}

/// The main file, or one that <attach> draws on. As in MuJoCo, the body tree is read after all else.
class Document {
 public:
  Document(XmlElement root, std::string folder, Expansion& expansion)
      : root_(std::move(root)), folder_(std::move(folder)), expansion_(expansion), tree_(expansion) {}

  void read(std::uint64_t depth) {
    splice_includes(root_, folder_, expansion_);
    is_fragment_ = root_.tag != "mujoco" ||
                   std::ranges::find(root_.children, "worldbody", &XmlElement::tag) == root_.children.end();
    const auto is_tree = [](std::string_view tag) { return tag == "worldbody" || tag == "body" || tag == "geom"; };
    for (const XmlElement& section : root_.children) {
      read_options(section, options_);
      if (section.tag == "default") read_class(section, "main", classes_["main"]);
      if (section.tag == "deformable") skipped_.insert("<deformable>");
      if (!is_tree(section.tag) && section.tag != "default") read_links(section);
    }
    const Context world{&classes_["main"], 0, depth};
    for (const XmlElement& section : root_.children) {
      if (is_tree(section.tag)) section.tag == "worldbody" ? walk_children(section, world) : walk(section, world);
    }
  }

  Model to_model() const {
    Model model = tree_.to_model(!is_fragment_ && skipped_.empty());
    model.options = options_;
    if (is_fragment_) {
      model.notes.push_back(fmt::format(
          "{} is a fragment, whose defaults and floor may be elsewhere: read the model that includes it", *root_.file));
    }
    if (!skipped_.empty()) {
      model.notes.push_back(fmt::format("{}: not expanded, so what they make is missing here",
                                        first_few(std::vector(skipped_.begin(), skipped_.end()))));
    }
    return model;
  }

 private:
  struct Context {
    const Defaults* defaults;
    std::uint32_t body;
    std::uint64_t depth;
  };

  void read_class(const XmlElement& element, std::string_view name, Defaults values) {
    for (const XmlElement& child : element.children) {
      if (child.tag == "geom") values.apply(child, name);
    }
    classes_[std::string(name)] = values;
    if (!element["class"].empty()) classes_[std::string(element["class"])] = values;
    for (const XmlElement& child : element.children) {
      if (child.tag != "default") continue;
      if (child["class"].empty()) fail_at(child.place(), "a nested <default> needs a class");
      read_class(child, child["class"], values);
    }
  }

  /// The class that an attribute names, or `inherited` where the element lacks it.
  const Defaults* class_of(const XmlElement& element, std::string_view attribute, const Defaults* inherited) const {
    const std::string_view name = element[attribute];
    if (const auto found = classes_.find(name); found != classes_.end()) return &found->second;
    if (name.empty() || is_fragment_) return inherited;
    fail_at(
        element.place(),
        fmt::format("there is no default class '{}'; if this file is a part, read the model that includes it", name));
  }

  void read_links(const XmlElement& element) {
    const auto name = [&](Kind kind, std::string_view key) { return Name{kind, element[key]}; };
    if (element.tag == "pair") {
      tree_.add_link({Link::Role::pair, {name(Kind::geom, "geom1"), name(Kind::geom, "geom2")}, element.place()});
    } else if (element.tag == "exclude") {
      tree_.add_link({Link::Role::exclude, {name(Kind::body, "body1"), name(Kind::body, "body2")}, element.place()});
    } else if (element.tag != "flex") {
      for (const auto& [key, value] : element.attributes) {
        if (const auto kind = kind_named_by(element, key)) add_reference({*kind, value}, element);
      }
    }
    for (const XmlElement& child : element.children) read_links(child);
  }

  void add_reference(Name name, const XmlElement& at) {
    tree_.add_link({Link::Role::reference, {std::move(name)}, at.place()});
  }

  void walk_children(const XmlElement& parent, Context context) {
    expansion_.check_depth(++context.depth, parent);
    context.defaults = class_of(parent, "childclass", class_of(parent, "class", context.defaults));
    for (const XmlElement& child : parent.children) walk(child, context);
  }

  void walk(const XmlElement& element, Context context) {
    const std::string& tag = element.tag;
    const auto add = [&](Kind kind, const Defaults& bits) {
      return tree_.add({{kind, std::string(element["name"])},
                        context.body,
                        1,
                        element.place(),
                        element["mocap"] == "true",
                        bits.contype,
                        bits.conaffinity},
                       element);
    };
    if (tag == "geom") {
      Defaults values = *class_of(element, "class", context.defaults);
      values.apply(element, {});
      add(Kind::geom, values);
    } else if (tag == "body" || tag == "frame") {
      const std::uint32_t item = add(tag == "body" ? Kind::body : Kind::frame, {});
      if (tag == "body") context.body = item;
      walk_children(element, context);
      tree_.close(item);
    } else if (tag == "joint" || tag == "freejoint" || tag == "site") {
      add(tag == "site" ? Kind::site : Kind::joint, {});
    } else if (!element["target"].empty()) {
      add_reference({Kind::body, std::string(element["target"])}, element);
    } else if (tag == "replicate") {
      replicate(element, context);
    } else if (tag == "attach") {
      attach(element, context);
    } else if (tag == "composite" || tag == "flexcomp") {
      skipped_.insert(fmt::format("<{}>", tag));
    }
  }

  void replicate(const XmlElement& element, const Context& context) {
    const std::optional<std::int64_t> count = parse_whole(element["count"]);
    if (!count || *count < 0) fail_at(element.place(), "<replicate> needs a count that is a whole number");
    const std::uint32_t first = tree_.size();
    walk_children(element, context);
    const std::vector<Link> links = tree_.links();
    expansion_.add(static_cast<std::uint64_t>(*count) + links.size() / 16, element);
    const Branch pattern = tree_.cut(first);
    for (std::int64_t copy = 0; copy < *count; ++copy) {
      const Affixes affixes{.suffix = fmt::format("{}{:0{}}", element["sep"], copy, std::to_string(*count).size())};
      tree_.graft(pattern, links, context.body, affixes, element);
    }
  }

  /// Null where the asset is not an MJCF file. An asset without a name goes by the one in its file.
  const Document* attached(const XmlElement& attach, std::uint64_t depth) {
    const std::string wanted(attach["model"]);
    for (const XmlElement& section : root_.children) {
      if (section.tag != "asset") continue;
      for (const XmlElement& asset : section.children) {
        if (attached_.contains(wanted)) return attached_[wanted].get();
        const bool may_match = asset["name"].empty() || asset["name"] == wanted;
        if (asset.tag != "model" || !may_match || !asset["file"].ends_with(".xml")) continue;
        const Source source = Source::from_file(locate(asset, folder_), expansion_.limits());
        expansion_.add(1 + source.text().size() / 128, attach);
        XmlElement root = parse_xml(source, expansion_.limits());
        if (asset["name"].empty() && root["model"] != wanted) continue;
        attached_[wanted] = std::make_unique<Document>(std::move(root), source.folder(), expansion_);
        attached_[wanted]->read(depth);
      }
    }
    return attached_[wanted].get();
  }

  /// Without a `model`, it copies a part of this document.
  void attach(const XmlElement& element, const Context& context) {
    expansion_.check_depth(context.depth + 1, element);
    const Document* source = element.find("model") == nullptr ? this : attached(element, context.depth + 1);
    if (source == nullptr) {
      skipped_.insert(fmt::format("<attach model=\"{}\">", element["model"]));
      return;
    }
    const bool is_frame = !element["frame"].empty();
    const std::string_view tag = is_frame ? "frame" : "body";
    const std::string name(element[tag].empty() ? "world" : element[tag]), prefix(element["prefix"]);
    const auto item = source->tree_.find({is_frame ? Kind::frame : Kind::body, name});
    if (!item) fail_at(element.place(), fmt::format("{} has no {} '{}'", *source->root_.file, tag, name));
    tree_.graft(source->tree_.branch(*item), std::vector(source->tree_.links()), context.body, {prefix}, element);
    if (source == this) return;

    expansion_.add(source->classes_.size() * (1 + prefix.size() / 128), element);
    for (const auto& [own_name, values] : source->classes_) classes_.try_emplace(prefix + own_name, values);
    skipped_.insert(source->skipped_.begin(), source->skipped_.end());
    if (!options_.merges_attached) return;
    options_.filter_parent = options_.filter_parent && source->options_.filter_parent;
    if (!options_.no_contacts()) options_.contact_off = source->options_.no_contacts();
  }

  XmlElement root_;
  std::string folder_;
  Expansion& expansion_;
  Tree tree_;
  Options options_;
  std::map<std::string, Defaults, std::less<>> classes_{{"main", {}}};
  std::map<std::string, std::unique_ptr<Document>, std::less<>> attached_;  ///< by asset name
  std::set<std::string> skipped_;
  bool is_fragment_ = false;
};

}  // namespace

Model read_model(XmlElement root, const Source& source, const Limits& limits) {
  Expansion expansion(limits);
  Document document(std::move(root), source.folder(), expansion);
  document.read(0);
  return document.to_model();
}

}  // namespace tamis::io::mjcf
