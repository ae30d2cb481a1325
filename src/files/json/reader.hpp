#pragma once

// Typed reading of JSON, with errors such as
//   scene.json:4:38: colliders["pebble"].shape.radius: must not be negative, but is -1
//
//   const JsonDocument document(source, limits);
//   const Json root = document.root().file({"walls"});
//   for (const Json wall : root["walls"].items()) {
//     wall.allow({"id", "height", "at"});
//     add(wall["id"].name(), wall["height"].positive(30), wall["at"].vec<2>());
//   }

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "files/json/document.hpp"
#include "tamis/core/interrupt.hpp"
#include "tamis/core/vec.hpp"

namespace tamis::io {

/// A value in a document, or an object's absent member; a member that is null counts as absent.
/// Each getter refuses an absent value, unless it is given one to fall back on.
class Json {
 public:
  using Words = std::span<const std::string_view>;
  class Items;

  explicit operator bool() const { return !absent_ && !node().is(Type::null); }
  bool is_boolean() const { return is(Type::boolean); }
  bool is_number() const { return is(Type::whole) || is(Type::negative) || is(Type::real); }
  bool is_text() const { return is(Type::text); }
  bool is_list() const { return is(Type::list); }
  bool is_object() const { return is(Type::object); }

  // Objects

  /// Refuses any other key. Call it before reading the members, so that a misspelt key is not reported as missing.
  /// An absent object passes.
  Json allow(Words keys) const;
  Json allow(std::initializer_list<std::string_view> keys) const { return allow(Words(keys.begin(), keys.size())); }
  /// `allow` for a file's top level, which also takes "$schema" and a "version" up to `format_version`.
  Json file(std::initializer_list<std::string_view> keys) const;
  /// The format version of the file that holds this value.
  int version() const;
  /// The key matches in any letter case, and must outlive the result. All members of an absent object are absent.
  Json operator[](std::string_view key) const;
  /// The members of an object whose keys are the user's own; none where it is absent.
  Items members() const;
  /// This member's key.
  std::string_view key() const;

  // Lists

  /// None where the list is absent.
  Items items() const;
  /// The items of a list that must be there and have exactly this many.
  std::vector<Json> tuple(std::size_t count) const;
  /// Of a list or object; 0 for anything else.
  std::size_t size() const;

  // Single values

  bool boolean() const;
  bool boolean(bool fallback) const { return *this ? boolean() : fallback; }
  /// At most `max_coordinate` in size.
  double number() const;
  double number(double fallback) const { return *this ? number() : fallback; }
  double non_negative() const;
  double non_negative(double fallback) const { return *this ? non_negative() : fallback; }
  double positive() const;
  double positive(double fallback) const { return *this ? positive() : fallback; }
  /// Exact. 3.0 and 1e3 are whole numbers too.
  std::int64_t integer(std::int64_t least = INT64_MIN, std::int64_t most = INT64_MAX) const;
  std::uint64_t whole() const;
  std::uint64_t whole(std::uint64_t fallback) const { return *this ? whole() : fallback; }
  /// Valid as long as the document.
  std::string_view text() const;
  std::string_view text(std::string_view fallback) const { return *this ? text() : fallback; }
  /// An id or other name: text that is not empty, or the digits of a whole number.
  std::string name() const;
  std::string name(std::string_view fallback) const { return *this ? name() : std::string(fallback); }
  /// The place in `words` of this one, in any letter case.
  std::size_t choice(Words words) const;
  std::size_t choice(std::initializer_list<std::string_view> words) const {
    return choice(Words(words.begin(), words.size()));
  }
  /// For an enum whose values are in the order of `words`.
  template <class Enum>
    requires std::is_enum_v<Enum>
  Enum choice(std::initializer_list<std::string_view> words, Enum fallback) const {
    return *this ? static_cast<Enum>(choice(words)) : fallback;
  }

  /// Nothing where the value is absent: `wall["height"].maybe(&Json::positive)`.
  template <class Value>
  std::optional<Value> maybe(Value (Json::*getter)() const) const {
    return *this ? std::optional((this->*getter)()) : std::nullopt;
  }

  /// Fills `values` from a list of as many numbers.
  void numbers(std::span<double> values) const;
  template <int D>
  Vec<D> vec() const;
  template <int D>
  Vec<D> vec(const Vec<D>& fallback) const {
    return *this ? vec<D>() : fallback;
  }
  template <int D>
  std::vector<Vec<D>> points() const;

  // Errors

  /// Refuses an absent value.
  Json required() const;
  [[noreturn]] void fail(std::string_view cause, ErrorCode code = ErrorCode::invalid_input) const;
  void refuse(const Problem& problem) const {
    if (problem) fail(*problem);
  }
  void refuse(const LimitProblem& problem) const {
    if (problem) fail(*problem, ErrorCode::limit_exceeded);
  }
  /// Runs `action`, and puts this place in front of any `Error` from it.
  template <class Action>
  auto blame(const Action& action) const {
    try {
      return action();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::interrupted) throw;
      throw error.within(place());
    }
  }
  /// The file, line, column and path. It takes a walk through the file, unlike `line`.
  std::string place() const;
  std::uint32_t line() const;

  const Source& source() const { return document_->source_; }
  const Limits& limits() const { return document_->limits_; }

 private:
  friend class JsonDocument;
  friend class JsonBuilder;
  using Type = JsonDocument::Type;

  Json(const JsonDocument& document, std::uint32_t index) : document_(&document), index_(index) {}

  const JsonDocument::Node& node() const { return document_->nodes_[index_]; }
  bool is(Type type) const { return !absent_ && node().is(type); }
  Json next() const { return {*document_, document_->after(index_)}; }
  Items children() const;
  std::string path() const;
  /// For messages: "a list of 2", "-1".
  std::string shown() const;
  [[noreturn]] void fail_to_be(std::string_view wanted) const;

  const JsonDocument* document_;
  std::uint32_t index_;  // of the object that lacks it, where the value is absent
  bool absent_ = false;
  std::string_view absent_key_{};
};

/// The values in a list or object, for a range-based loop, which can be interrupted.
class Json::Items {
 public:
  struct Iterator {
    Json value;
    std::size_t left;

    Json operator*() const { return value; }
    Iterator& operator++() {
      if (left % 64 == 0) poll_interrupt();
      if (--left > 0) value = value.next();
      return *this;
    }
    bool operator==(const Iterator& other) const { return left == other.left; }
  };

  Items(const Json& first, std::size_t count) : first_{first, count} {}
  Iterator begin() const { return first_; }
  Iterator end() const { return {first_.value, 0}; }

 private:
  Iterator first_;
};

}  // namespace tamis::io
