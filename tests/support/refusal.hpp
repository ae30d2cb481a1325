#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string_view>

#include "tamis/core/error.hpp"

namespace tamis::test {

/// Passes where `action` throws an `Error` whose message has all the words: EXPECT_TRUE(refuses(action, {"radius"})).
template <class Action>
testing::AssertionResult refuses(const Action& action, std::initializer_list<std::string_view> words) {
  try {
    action();
  } catch (const Error& error) {
    for (const std::string_view word : words) {
      if (std::string_view(error.what()).find(word) == std::string_view::npos) {
        return testing::AssertionFailure() << "'" << word << "' is not in: " << error.what();
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was refused";
}

}  // namespace tamis::test
