#pragma once

#include "world/contacts/table.hpp"

namespace tamis {

/// Makes `all` follow itself: the contacts of `old`, which are all in it, give way to those of `now`, which follows
/// `old`. It works in place, and moves the other rows only where the number of rows before them has changed. It
/// drops the anchors.
template <int D>
void splice(ContactTable<D>& all, const ContactTable<D>& old, const ContactTable<D>& now);

}  // namespace tamis
