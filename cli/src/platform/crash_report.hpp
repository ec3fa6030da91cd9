#pragma once

namespace tactus {

// From now on, a signal that ends the process, such as SIGSEGV, first writes one last log line. It names the signal,
// and the room and the tick whose game was running. Whatever handled that signal before then has its turn.
void report_crashes(bool as_json);

}  // namespace tactus
