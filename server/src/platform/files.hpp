#pragma once

#include <filesystem>
#include <system_error>

#include "util/bytes.hpp"

namespace tactus {

// Makes the folder if it is not there, and checks that files can be made in it.
[[nodiscard]] std::error_code prepare_folder(const std::filesystem::path& folder);

// It fails if the file exists.
[[nodiscard]] std::error_code create_file(const std::filesystem::path& path) noexcept;
// It fails if the file does not.
[[nodiscard]] std::error_code append_to_file(const std::filesystem::path& path, Bytes bytes) noexcept;

// Once either has succeeded, that outlasts a power cut. The first gives the file to this user alone, and at any moment
// it has all of its old bytes or all of the new.
[[nodiscard]] std::error_code replace_private_file(const std::filesystem::path& path, Bytes bytes);
[[nodiscard]] std::error_code remove_for_good(const std::filesystem::path& path);

}  // namespace tactus
