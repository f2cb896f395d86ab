#include "busy.h"

BUSY(in_library)
