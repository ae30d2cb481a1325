#include "engines/unity/scripts.hpp"

#include <algorithm>

#include "engines/unity/csharp_tokens.hpp"
#include "files/files.hpp"

namespace tamis::io::unity {
namespace {

bool is_handler_name(std::string_view word) {
  if (word.ends_with("2D")) word.remove_suffix(2);
  const std::string_view start = word.starts_with("OnTrigger") ? "OnTrigger" : "OnCollision";
  if (!word.starts_with(start)) return false;
  word.remove_prefix(start.size());
  return word == "Enter" || word == "Stay" || word == "Exit";
}

/// What assigning to a member of this name changes.
std::optional<Change> change_by_member(std::string_view word) {
  if (word == "isTrigger") return Change::trigger;
  if (word == "isKinematic" || word == "bodyType" || word == "useFullKinematicContacts") return Change::body;
  if (word == "layer" || word == "includeLayers" || word == "excludeLayers") return Change::layers;
  if (word == "convex") return Change::convex;
  return word == "parent" ? std::optional(Change::parent) : std::nullopt;
}

/// Only ASCII words are looked for, so comments in any code page do no harm. Zero bytes are UTF-16, or no text at all.
std::string code_of(std::string bytes, const std::string& path) {
  if (bytes.find('\0') == std::string::npos) return bytes;
  return Source::from_text(std::move(bytes), path).text();
}

}  // namespace

void Changes::add(Change change, const audit::Place* place) {
  if ((*this)[change] == nullptr) places[static_cast<std::size_t>(change)] = place;
}

void Changes::add(const Changes& more) {
  for (std::size_t i = 0; i < places.size(); ++i) add(static_cast<Change>(i), more.places[i]);
}

/// The class of a file that Unity attaches to objects: the one that is named as the file is, or else the first.
struct Scripts::Declared {
  std::string path, name{}, base{};
  Script own{};
};

class Scripts::Scanner {
 public:
  Scanner(Scripts& scripts, const std::string& path, std::string_view code)
      : scripts_(scripts), tokens_(csharp_tokens(code)), declared_{path} {}

  Declared scan() {
    find_class();
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (at(i) == "=" && is_own(assigned_value(i))) own_variables_.insert(at(i - 1));
    }
    for (std::size_t i = 0; i < tokens_.size(); ++i) read_word(i);
    return std::move(declared_);
  }

 private:
  /// Empty past either end.
  std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : std::string_view(); }

  /// The index of the sign that closes the one at `i`.
  std::size_t closing(std::size_t i, std::string_view close) const {
    const std::string_view open = at(i);
    for (std::size_t depth = 0; i < tokens_.size(); ++i) {
      if (at(i) == open) ++depth;
      if (at(i) == close && --depth == 0) break;
    }
    return i;
  }

  void find_class() {
    const std::string stem = to_utf8(to_path(declared_.path).stem());
    std::size_t name = 0;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (at(i) == "class" && (name == 0 || (at(i + 1) == stem && at(name) != stem))) name = i + 1;
    }
    if (name == 0) return;
    declared_.name = at(name);
    is_partial_ = at(name - 2) == "partial";
    std::size_t i = at(name + 1) == "<" ? closing(name + 1, ">") + 1 : name + 1;
    if (at(i) == ":") {
      while (at(i + 2) == ".") i += 2;
      declared_.base = at(i + 1);
    }
    while (i < tokens_.size() && at(i) != "{") ++i;
    class_begin_ = i;
    class_end_ = closing(i, "}");
  }

  /// The last token of the value in `name = value;`, where that is a short one.
  std::size_t assigned_value(std::size_t equals) const {
    constexpr std::size_t longest = 16;
    std::size_t end = equals;
    while (end < equals + longest && at(end + 1) != ";") ++end;
    return at(end) == ")" && at(end + 1) == ";" ? end : equals;
  }

  /// Whether the expression that ends at `i` is plainly the script's own GameObject or one of its components.
  bool is_own(std::size_t i) const {
    for (;; i -= 2) {
      const bool gets_component = at(i) == ")" && at(i - 1) == "(" && at(i - 2) == ">" && at(i - 5) == "GetComponent";
      if (gets_component) i -= 5;
      const std::string_view word = at(i);
      const bool starts = at(i - 1) != ".";
      if (!gets_component && word != "gameObject" && word != "transform") {
        return (starts || at(i - 2) == "this") && (word == "this" || own_variables_.contains(word));
      }
      if (starts) return true;
    }
  }

  bool is_in_class(std::size_t i) const { return i > class_begin_ && i < class_end_; }

  /// `member` is the index of the member that is written or called.
  void record(Change change, std::size_t member, bool may_be_own = true) {
    const bool is_own_change =
        may_be_own && is_in_class(member) && !is_partial_ && at(member - 1) == "." && is_own(member - 2);
    Changes& changes = is_own_change ? declared_.own.to_itself : scripts_.to_anything_;
    if (changes[change] == nullptr) changes.add(change, scripts_.keep({declared_.path, tokens_[member].line}));
  }

  void read_added_component(std::size_t i) {
    std::size_t type = at(i + 2) == "typeof" ? i + 4 : i + 2;
    while (at(type + 1) == ".") type += 2;
    const std::string_view name = at(type);
    if (name.find("Collider") != std::string_view::npos || name == "CharacterController")
      record(Change::new_collider, i);
    if (name.starts_with("Rigidbody") || name.find("Joint") != std::string_view::npos) record(Change::body, i);
    scripts_.added_classes_.emplace(name);
  }

  void read_handler(std::size_t i) {
    if (at(i - 1) == "." && at(i - 2) != "base") record(Change::calls_handler, i, false);
    if ((at(i - 1) != "void" && at(i - 1) != "IEnumerator") || !is_in_class(i)) return;
    std::size_t body = i;
    while (body < i + 16 && at(body - 1) != ")") ++body;
    const bool is_empty = at(body) == ";" || (at(body) == "{" && at(body + 1) == "}");
    if (!is_empty) declared_.own.handlers.push_back({std::string(at(i)), {declared_.path, tokens_[i].line}});
  }

  void read_word(std::size_t i) {
    const std::string_view word = at(i);
    if (word.size() < 5) return;
    if (const auto change = change_by_member(word)) {
      const std::size_t equals = at(i + 1) == "|" || at(i + 1) == "&" || at(i + 1) == "^" ? i + 2 : i + 1;
      const bool is_member = at(i - 1) == "." || at(i - 1) == "{" || at(i - 1) == ",";
      if (is_member && at(equals) == "=" && at(equals + 1) != "=" && at(equals + 1) != ">") record(*change, i);
    } else if (word == "AddComponent" || word == "GetOrAddComponent") {
      read_added_component(i);
    } else if (word == "SetParent") {
      record(Change::parent, i);
    } else if (word == "CreatePrimitive") {
      record(Change::new_collider, i, false);
    } else if (word == "IgnoreLayerCollision" || word == "SetLayerCollisionMask") {
      record(Change::layers, i, false);
    } else if (is_handler_name(word) && at(i + 1) == "(") {
      read_handler(i);
    }
  }

  Scripts& scripts_;
  std::vector<Token> tokens_;
  Declared declared_;
  std::set<std::string_view> own_variables_;
  std::size_t class_begin_ = 0, class_end_ = 0;
  bool is_partial_ = false;
};

Scripts::Scripts(Assets& assets) {
  std::vector<Declared> classes;
  for (const std::string& path : assets.paths()) {
    if (path.find("/Editor/") != std::string::npos) continue;  // not a part of the game
    if (has_extension(path, ".anim")) read_animation(assets, path);
    if (has_any_extension(path, {".dll", ".js", ".boo"})) assets.note("not read, as only scripts in C# are", path);
    if (!has_extension(path, ".cs")) continue;
    const bool is_read = assets.try_read(path, [&](std::string bytes) {
      const std::string code = code_of(std::move(bytes), path);
      classes.push_back(Scanner(*this, path, code).scan());
    });
    if (!is_read) by_path_[path].to_itself.places.fill(keep({path}));
  }
  inherit(classes);
}

void Scripts::read_animation(Assets& assets, const std::string& path) {
  assets.try_read(path, [&](std::string bytes) {
    if (!bytes.starts_with("%YAML")) bytes = Source::from_text(std::move(bytes), path).text();
    for (const auto& [track, change] : {std::pair{"attribute: m_IsTrigger", Change::trigger},
                                        {"attribute: m_IsKinematic", Change::body},
                                        {"attribute: m_BodyType", Change::body}}) {
      if (bytes.find(track) != std::string::npos) to_anything_.add(change, keep({path}));
    }
  });
}

void Scripts::inherit(const std::vector<Declared>& classes) {
  constexpr int most_bases = 32;
  std::multimap<std::string_view, const Declared*> by_name;
  for (const Declared& declared : classes) {
    if (!declared.name.empty()) by_name.emplace(declared.name, &declared);
  }
  for (const Declared& declared : classes) {
    Script& script = by_path_[declared.path] = declared.own;
    const Declared* derived = &declared;
    for (int step = 0; step < most_bases && by_name.count(derived->base) == 1; ++step) {
      derived = by_name.find(derived->base)->second;
      script.to_itself.add(derived->own.to_itself);
      for (const Handler& handler : derived->own.handlers) {
        if (std::ranges::count(script.handlers, handler.name, &Handler::name) == 0) script.handlers.push_back(handler);
      }
    }
    // Where a class is put on objects by code, or its name does not tell it from another, its objects are not known.
    if (added_classes_.contains(declared.name) || by_name.count(declared.name) > 1) to_anything_.add(script.to_itself);
  }
}

const audit::Place* Scripts::any_new_collider() const {
  const auto adds = [](const auto& entry) { return entry.second.to_itself[Change::new_collider] != nullptr; };
  const auto found = std::ranges::find_if(by_path_, adds);
  return (found == by_path_.end() ? to_anything_ : found->second.to_itself)[Change::new_collider];
}

const Script* Scripts::find(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : &found->second;
}

}  // namespace tamis::io::unity
