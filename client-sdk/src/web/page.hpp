#pragma once

#include <cstddef>

#ifdef __wasm__
#define TACTUS_FROM_PAGE(name) __attribute__((import_module("page"), import_name(#name)))
#define TACTUS_FOR_PAGE(name) __attribute__((export_name(#name)))
#else
#define TACTUS_FROM_PAGE(name)
#define TACTUS_FOR_PAGE(name)
#endif

// What the JavaScript around the module does for it. web/src/engine.ts has the other side.
extern "C" {

// In milliseconds.
TACTUS_FROM_PAGE(clock) double tactus_page_clock();
TACTUS_FROM_PAGE(send) void tactus_page_send(const void* bytes, std::size_t size, bool to_heir);
TACTUS_FROM_PAGE(openHeir) bool tactus_page_open_heir(const char* web_address, std::size_t size);
TACTUS_FROM_PAGE(changeToHeir) void tactus_page_change_to_heir();
// False if it has thrown. The request's characters then have the error.
TACTUS_FROM_PAGE(predict) bool tactus_page_predict();
}
