tactus_library(client
  USES core proto
  SOURCES client.cpp input_sender.cpp joiner.cpp playout_clock.cpp session.cpp udp_transport.cpp view.cpp)
target_link_libraries(tactus_client PRIVATE Asio::Asio)
