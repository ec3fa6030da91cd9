#pragma once

#include "admin/http_listener.hpp"

namespace tactus {

class ServerRun;

// The routes of the admin port, which only read.
[[nodiscard]] HttpReply answer_admin(const ServerRun& service, std::string_view path);

}  // namespace tactus
