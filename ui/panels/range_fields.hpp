#pragma once

#include <QFormLayout>

#include "ui/model/context.hpp"

namespace hopscope {

/// Two rows of fields, which show and set the view's ends in time and in frequency.
void add_range_fields(QFormLayout& form, Context& context);

}  // namespace hopscope
