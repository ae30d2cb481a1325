#pragma once

#include "soft/model.hpp"

namespace tamis::soft {

/// Finds a value that is negative, not a number or too large.
Problem check_amount(std::string_view name, std::optional<double> value);

/// `index` is the object's own, where it is in the model already.
Problem check_object(const Model& model, const ObjectDef& def, std::optional<std::uint32_t> index);

/// Finds a spring on a bond whose end is a boundary.
Problem check_spring(const Model& model, const BondDef& def, double stiffness);

}  // namespace tamis::soft
