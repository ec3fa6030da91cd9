#pragma once

namespace tactus {

// For the simulator, whose rooms are too small to be crowds. It holds for the servers that this thread makes next.
inline thread_local bool every_room_is_a_crowd = false;

}  // namespace tactus
