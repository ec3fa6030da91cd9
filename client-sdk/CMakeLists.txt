tactus_library(client
  USES core proto
  SOURCES
    client.cpp follower.cpp input_sender.cpp joiner.cpp playback.cpp playout_clock.cpp session.cpp udp_transport.cpp
    view.cpp)
target_link_libraries(tactus_client PRIVATE Asio::Asio)
