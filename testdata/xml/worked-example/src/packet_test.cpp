#include "packet_test.h"

void Packet::case10() {
  const int size = encode("wind=3").size();
  CPPUNIT_ASSERT_EQUAL(12, size);
}
